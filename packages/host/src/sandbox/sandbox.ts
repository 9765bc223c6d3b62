import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { NetworkSetting } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { findProgram, SYSTEM_PATH } from '../environment.ts';
import type { GitReach } from '../git/run.ts';
import type { Launch } from '../launch.ts';
import { createLimiter, type Limiter, type LimiterOptions } from '../limits/limiter.ts';
import { checkLimits, limitsOf, type SandboxLimits } from '../limits/settings.ts';
import { NamespaceSupply } from '../network/namespace-supply.ts';
import { destinationOf, mayTry, parseRule } from '../network/rule.ts';
import { type Ceiling, setupRule } from '../network/setup-rule.ts';
import { prepareBubblewrap } from './bubblewrap-launch.ts';
import { type Confinement, type ConfineOptions, confine, hiddenIn, type Rules } from './confinement.ts';
import { confineGit } from './git-confinement.ts';
import { probe } from './probe.ts';
import { systemView } from './system-view.ts';

export interface SandboxOptions {
  /** `auto`, the default, gives a reason where `required` throws. */
  mode?: 'auto' | 'required' | 'off' | undefined;
  /**
   * `public` by default: each conversation has its own loopback, and reaches public addresses alone. A list holds
   * `public`, and hosts such as `example.com`, `*.example.com` and `10.0.0.5:8080`.
   */
  network?: 'public' | 'open' | 'none' | readonly string[] | undefined;
  /** The most that an environment may ask for its setup, written in the same way. By default it is `network`. */
  setupNetwork?: SandboxOptions['network'];
  /** Existing files and directories that every harness may read. */
  readable?: readonly string[] | undefined;
  /** Files and directories that stay masked even under a readable directory or a workspace. */
  hidden?: readonly string[] | undefined;
  /** What each conversation may use. A host that works `asUser` has only those that are given here. */
  limits?: SandboxLimits | undefined;
}

/** Rules that this machine has shown it can enforce. Pass it to `createLocalHost`. */
export interface Sandbox {
  /** Judges what the URL itself tells. A name may still be refused once it is resolved. */
  mayReach(url: string): boolean;
  /** @internal Throws unless an environment may ask for this network. */
  admitSetupNetwork(wanted: NetworkSetting): void;
  /** @internal Ends what is kept ready for the next session. */
  release(): Promise<void>;
  /** @internal */
  confine(own: ConfineOptions, setupNetwork?: NetworkSetting): Promise<Confinement>;
  /** @internal */
  createLimiter(options?: LimiterOptions): Limiter | undefined;
  /** @internal */
  hiddenIn(dataDir: string, workspace: string): Promise<(realPath: string) => boolean>;
  /** @internal */
  confineGit(dataDir: string, launch: Launch, reach: GitReach): Promise<Launch>;
}

/** Finds out by a real launch whether processes can be confined here. A `network` that is given is enforced, or this throws. */
export async function openSandbox(
  options: SandboxOptions = {},
): Promise<{ sandbox: Sandbox } | { sandbox: undefined; reason: string }> {
  const { mode = 'auto' } = options;
  checkLimits(options.limits ?? {});
  const outcome =
    mode === 'off' ? 'sandbox.mode is off. Set it to auto or required.' : await attempt(options);
  if (typeof outcome !== 'string') return { sandbox: outcome };
  if (mode === 'required') throw unavailable(`sandbox.mode is required, but there is no sandbox: ${outcome}`);
  for (const name of ['network', 'setupNetwork'] as const)
    if ((options[name] ?? 'open') !== 'open')
      throw unavailable(
        `sandbox.${name} must be open unless there is a sandbox, and there is none: ${outcome}`,
      );
  if (Object.keys(limitsOf(options.limits)).length > 0)
    throw unavailable(`sandbox.limits needs a sandbox, and there is none: ${outcome}`);
  return { sandbox: undefined, reason: outcome };
}

function unavailable(message: string): ProtocolError {
  return new ProtocolError('PROVIDER_UNAVAILABLE', message);
}

/** Gives the sandbox, or why there is none. */
async function attempt(options: SandboxOptions): Promise<Sandbox | string> {
  const { network: setting = 'public', readable = [], hidden = [] } = options;
  const network = setting === 'open' ? undefined : parseRule(setting);
  const ceiling = ceilingOf(options);
  if (process.platform !== 'linux') return 'it needs Linux. Run the server in a Linux container or machine.';
  await Promise.all(readable.map(checkReadable));
  const bubblewrap = await findProgram('bwrap', process.env.PATH ?? SYSTEM_PATH);
  if (!bubblewrap)
    return 'bwrap is not on PATH. Install bubblewrap, for example with `apt install bubblewrap`.';
  const [prepared, system] = await Promise.all([prepareBubblewrap(bubblewrap), systemView(!network)]);
  const rules: Rules = {
    bubblewrap: prepared,
    system,
    network,
    namespaces: new NamespaceSupply(prepared),
    readable: readable.map((path) => resolve(path)),
    hidden: hidden.map((path) => resolve(path)),
  };
  const complaint = await probe({ ...rules, network: network && parseRule('none') });
  // Going on with no sandbox at all would be the worse of the two.
  if (complaint !== undefined && network && (await probe({ ...rules, network: undefined })) === undefined)
    throw unavailable(
      `The sandbox cannot give a conversation a network of its own here: ${complaint} With sandbox.network set to open it starts, but agents then reach each other and this machine's network.`,
    );
  if (complaint?.includes('Unknown option'))
    return `bubblewrap is too old (${complaint}). Install your distribution's latest update of it, or 0.10 or later.`;
  if (complaint !== undefined)
    return `bubblewrap could not start a process (${complaint}). Allow this user to make user namespaces; in a container, allow them in its seccomp and AppArmor profiles and leave /proc unmasked.`;
  return {
    mayReach(url) {
      const destination = destinationOf(url);
      return !network || (destination !== undefined && mayTry(network, destination));
    },
    release: () => rules.namespaces.release(),
    admitSetupNetwork: (wanted) => void setupRule(wanted, ceiling),
    async confine(own, setupNetwork) {
      if (setupNetwork) {
        const rule = setupRule(setupNetwork, ceiling);
        return confine({ ...rules, network: rule, system: await systemView(!rule) }, own);
      }
      const confinement = await confine(rules, own);
      if (network && !own.hasNoAgent) rules.namespaces.prepareSoon();
      return confinement;
    },
    createLimiter: (given = {}) => createLimiter(options.limits, given),
    hiddenIn: (dataDir, workspace) => hiddenIn(rules, dataDir, workspace),
    confineGit: (dataDir, launch, reach) => confineGit(rules, dataDir, launch, reach),
  };
}

function ceilingOf({ network = 'public', setupNetwork }: SandboxOptions): Ceiling {
  const [most, setting] = setupNetwork
    ? [setupNetwork, 'sandbox.setupNetwork']
    : [network, 'sandbox.network'];
  return { rule: most === 'open' ? undefined : parseRule(most, setting), setting };
}

async function checkReadable(path: string): Promise<void> {
  const real = await realpath(path).catch(() => undefined);
  const problem = !real
    ? 'does not exist. Create it, or take it off the list'
    : /^\/($|(proc|dev)($|\/))/.test(real) || (await stat(real)).isSocket()
      ? 'would undo the sandbox. List the directories that harnesses need'
      : undefined;
  if (problem) throw new ProtocolError('VALIDATION_ERROR', `${path} in sandbox.readable ${problem}.`);
}
