import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import type { Command, HostScope } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { ensurePrivateDirectory } from '../directories.ts';
import { type Environment, SYSTEM_PATH } from '../environment.ts';
import { otherWorkTrees, type Repository } from '../git/repository.ts';
import type { Containment, Launch } from '../launch.ts';
import type { Bounds } from '../limits/bounds.ts';
import { entryAt, realpath, stat } from '../look-ups.ts';
import { type Bridge, openPrivateBridge, openSharedBridge } from '../network/bridge.ts';
import { Connections } from '../network/connections.ts';
import type { NamespaceSupply } from '../network/namespace-supply.ts';
import type { NetworkRule } from '../network/rule.ts';
import { nameWithin } from '../paths.ts';
import type { Provided } from '../setup/provision.ts';
import { type Bubblewrap, bubblewrapLaunch, temporaryMounts } from './bubblewrap-launch.ts';
import { type Exposed, keepHidden } from './hidden-paths.ts';
import { showCertificates, showInstall, showPath } from './installs.ts';
import { listSockets, maskSockets } from './sockets.ts';
import { View } from './view.ts';

export interface Rules {
  bubblewrap: Bubblewrap;
  system: View;
  /** Absent when the network is open. */
  network: NetworkRule | undefined;
  namespaces: NamespaceSupply;
  readable: readonly string[];
  hidden: readonly string[];
}

/** What one scope has of its own. Paths are real. */
export interface ConfineOptions {
  dataDir: string;
  workspace: string;
  /** The repository around the workspace, all of which the scope may change. */
  repository?: Repository | undefined;
  home: string;
  tmp: string;
  /** What the conversation's environment gives it. */
  provided?: Provided | undefined;
  /** What the scope inherits of the server's environment, which may name proxies. */
  inherited: Environment;
  gatewayUrl?: string | undefined;
  tenant?: string | undefined;
  pace?: HostScope['pace'];
  bounds?: Bounds | undefined;
  /** Shows more, once the masks are on, and gives what it left hidden. */
  show?: ((view: View, home: string) => Promise<string[]>) | undefined;
  containment: Containment['kind'];
  hasNoAgent?: boolean | undefined;
  /** Its processes can write only to `home` and `tmp`. */
  isReadOnly?: boolean | undefined;
}

export interface Confinement {
  /** What `ConfineOptions.show` left hidden. */
  hidden: readonly string[];
  bridge: Bridge;
  /** Whether the scope's processes can write there, or could but for `isReadOnly`. Only there may the server look on their behalf. */
  owns(realPath: string): boolean;
  wrap(launch: Launch, command: Command): Promise<Launch & { exposed: Exposed[] }>;
  close(): Promise<void>;
}

const ISOLATION = [
  ...['--unshare-pid', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try'],
  ...['--new-session', '--cap-drop', 'ALL'],
];

export async function confine(rules: Rules, options: ConfineOptions): Promise<Confinement> {
  const base = await viewOf(rules, options);
  const hidden = (await options.show?.(base, options.home)) ?? [];
  const bridge = await openBridge(rules, options);
  const { bounds } = options;
  let closing: Promise<void> | undefined;
  return {
    hidden,
    bridge,
    owns: (path) => base.accessTo(path) === 'write',
    async wrap({ program, args, cwd, env }, command) {
      const { isUntrusted, reads = isUntrusted ? [] : args, helpers = [], readOnly = [] } = command;
      const vouchedFor = Object.entries(env).filter(([name]) => !isUntrusted || !command.env?.[name]);
      const view = new View(base);
      if (options.isReadOnly) view.freezeExcept([options.home, options.tmp]);
      const commands = [{ command: program, args: reads }, ...helpers, { command: process.execPath }];
      const [sockets] = await Promise.all([
        listSockets(),
        showCertificates(view, Object.fromEntries(vouchedFor)),
        ...commands.map((each: Command) => showInstall(view, each, each.env?.PATH ?? env.PATH)),
        ...helpers.map(({ cwd: folder }) => folder && showWorkingDirectory(view, folder)),
      ]);
      for (const folder of readOnly) view.set(await plainFolder(options.home, folder), 'guarded');
      maskSockets(view, sockets);
      const exposed = await keepHidden(view, rules.hidden);
      const { mounts, seals, directories, files } = view.toArguments({ copies: rules.bubblewrap.isRecent });
      const whole = options.provided?.addTo(env, command.env) ?? env;
      const { env: joinedEnv, ...network } = await bridge.join({
        ...bounds?.env,
        ...whole,
        PATH: withSystemPath(whole.PATH),
      });
      const launch = bubblewrapLaunch(
        rules.bubblewrap,
        {
          args: [
            ...ISOLATION,
            // What such a command leaves running is looked at before its containment ends it.
            ...(command.lastsOneTurn ? [] : ['--die-with-parent']),
            ...[
              '--proc',
              '/proc',
              '--dev',
              '/dev',
              ...temporaryMounts(rules.bubblewrap, bounds?.temporaryBytes),
            ],
            ...mounts,
            // Root needs no capability to change the kernel's settings under /proc.
            ...[...seals, '--remount-ro', '/proc', '--remount-ro', '/dev', '--remount-ro', '/'],
            ...['--chdir', cwd, '--', ...(bounds?.prefix ?? []), program, ...args],
          ],
          directories,
          files,
          env: joinedEnv,
        },
        bounds?.filters,
      );
      return { ...launch, ...network, makesSession: true, exposed };
    },
    async close() {
      closing ??= bridge.close();
      await closing;
    },
  };
}

async function openBridge({ network, namespaces }: Rules, options: ConfineOptions): Promise<Bridge> {
  const { inherited: serverEnv, gatewayUrl: modelUrl, containment, tenant = '', pace } = options;
  const connections = new Connections(tenant, pace);
  if (!network) return openSharedBridge(serverEnv, connections);
  const hasPidNamespace = containment === 'pid-namespace';
  return openPrivateBridge(namespaces, network, { serverEnv, modelUrl, connections, hasPidNamespace });
}

/** A helper that starts in the home, or above it, is not shown that folder, which holds the user's secrets. */
async function showWorkingDirectory(view: View, folder: string): Promise<void> {
  const [real, home] = await Promise.all([folder, homedir()].map((path) => realpath(path).catch(() => '/')));
  if (real && home && nameWithin(real, home) === undefined) await showPath(view, folder);
}

/** Most folders on PATH are not there inside, and the system's tools must still be found. */
function withSystemPath(path = ''): string {
  return [...new Set([path, SYSTEM_PATH].flatMap((each) => each.split(':')))].filter(Boolean).join(':');
}

async function viewOf(rules: Rules, options: ConfineOptions): Promise<View> {
  const { dataDir, workspace, repository, home, tmp } = options;
  if (workspace === '/' || workspace === dataDir) {
    const message = `A sandbox cannot have ${workspace} as its workspace. Choose a directory of the project's own.`;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', message);
  }
  const view = new View(rules.system);
  for (const path of [workspace, home, tmp]) view.set(path, 'write');
  if (options.provided) view.set(options.provided.tools, 'write');
  if (repository) await showRepository(view, repository);
  await maskAndShow(view, rules, dataDir);
  return view;
}

async function showRepository(view: View, repository: Repository): Promise<void> {
  for (const path of [repository.root, repository.gitDirectory])
    if (view.accessTo(path) !== 'write') view.set(path, 'write');
  for (const path of await otherWorkTrees(repository)) view.guard(path);
}

/** Tells which real paths of a workspace its harnesses cannot see. */
export async function hiddenIn(
  rules: Rules,
  dataDir: string,
  workspace: string,
): Promise<(realPath: string) => boolean> {
  const view = new View();
  view.set(workspace, 'write');
  await maskAndShow(view, rules, dataDir);
  return (realPath) => view.isMasked(realPath);
}

/** Applies the operator's `hidden` and `readable`, and masks the data directory. */
export async function maskAndShow(view: View, rules: Rules, dataDir: string): Promise<void> {
  for (const path of [dataDir, ...rules.hidden]) {
    const real = await realpath(path).catch(() => undefined);
    if (real) view.set(real, (await stat(real)).isDirectory() ? 'masked' : 'masked-file');
  }
  for (const path of rules.readable) await showPath(view, path);
}

/** A mount would follow a link that an agent left on the way, so anything but a folder is replaced by one. */
async function plainFolder(home: string, folder: string): Promise<string> {
  const wanted = join(home, folder);
  if (nameWithin(home, wanted) === undefined)
    throw new Error(`${JSON.stringify(folder)} is not a folder inside the session's home`);
  let path = home;
  for (const name of relative(home, wanted).split('/')) {
    path = join(path, name);
    if (!(await entryAt(path))?.isDirectory()) await rm(path, { force: true });
    await ensurePrivateDirectory(path);
  }
  return path;
}
