import { createHash } from 'node:crypto';
import type { Host, Probe, Provider } from '@harness-runtime/core';
import type { ProofContext } from '@harness-runtime/core/internal';
import { ProtocolError, type Readiness, supports } from '@harness-runtime/protocol';
import { clip, messageOf, override } from '@harness-runtime/util/internal';
import type { Entry } from '../shared/entry.ts';
import { commandOf, type HarnessOptions, searchPathOf } from '../shared/harness-options.ts';
import { findFile, type Program } from './program.ts';
import { cachedVerdict, isBeingTried, reachVerdict, type Verdict } from './verdicts.ts';

/** A program that is not the tested version. */
interface Untested {
  /** Its harness and version, as messages name them. */
  title: string;
  /** Names its verdict. */
  key: string;
}

/** The provider of a built-in harness, which runs another version than the tested one only once its gate is proved. */
export function provenProvider(
  entry: Entry,
  options: HarnessOptions,
  create: (options: HarnessOptions) => Provider,
): Provider {
  const provider = create(options);
  const { manifest } = provider;
  const probe = provider.probe?.bind(provider);
  const { id, name = id, release, modelApis: [api] = [] } = entry;
  if (!release || !api || !probe || !supports(manifest, 'policy.enforce')) return provider;
  const named =
    typeof options.command === 'string' ? ', in place of the command that the provider names' : '';
  const remedy = `\`harness install ${id}\` gives the tested version, ${release.version}${named}.`;
  let last: { fingerprint: string; isLauncher: boolean; readiness: Readiness } | undefined;

  const locate = async (): Promise<Program> => findFile(await commandOf(options, entry), options.env?.PATH);

  const ask = async (host: Host, { fingerprint, isLauncher }: Program): Promise<Probe> => {
    const found = await probe(host);
    last = { fingerprint, isLauncher: await isLauncher(), readiness: found.readiness };
    return found;
  };

  const untested = ({ fingerprint }: Program, { installed, version }: Readiness): Untested | undefined => {
    if (!installed || version === release.version) return undefined;
    const identity = JSON.stringify([fingerprint, version, manifest.version, entry]);
    const key = `${id}-${createHash('sha256').update(identity).digest('hex')}`;
    return { title: `${name} ${version ?? 'of an unknown version'}`, key };
  };

  /** Starts no process while the program is the file that last told its version. */
  async function currentUntested(host: Host): Promise<Untested | undefined> {
    const program = await locate();
    const isSame = last?.fingerprint === program.fingerprint && !last.isLauncher && last.readiness.version;
    return untested(program, last && isSame ? last.readiness : (await ask(host, program)).readiness);
  }

  function refusal({ title }: Untested, breach: string): string {
    return `${title} does not obey the policy: in a trial, ${breach}. ${remedy}`;
  }

  async function stateOf(program: Untested): Promise<Readiness['policyProof']> {
    const verdict = await cachedVerdict(program.key);
    if (!verdict) return { state: isBeingTried(program.key) ? 'running' : 'pending' };
    return verdict.passed
      ? { state: 'passed' }
      : { state: 'failed', reason: refusal(program, verdict.breach) };
  }

  const trial = async (host: Host, { key }: Untested): Promise<Verdict> => {
    const { tryGate } = await import('./trial.ts');
    // The other variables may hold a key, or send the model calls elsewhere.
    const bare = { command: options.command, env: searchPathOf(options) };
    const verdict = await tryGate(host, { id, api, create: (endpoint) => create({ ...bare, endpoint }) });
    if ((await currentUntested(host))?.key !== key) throw new Error('The program was replaced meanwhile.');
    return verdict;
  };

  async function provePolicy({ host, notify }: ProofContext): Promise<void> {
    const program = await currentUntested(host);
    if (!program) return;
    const kept = await cachedVerdict(program.key);
    if (kept?.passed) return;
    if (kept) throw new ProtocolError('PROVIDER_UNAVAILABLE', refusal(program, kept.breach));
    const message = `${program.title} is not the tested version. A trial against a scripted model, at no cost, first shows whether it obeys the policy. That is done once.`;
    notify({ code: 'HARNESS_UNTESTED', message });
    const verdict = await reachVerdict(program.key, () => trial(host, program)).catch(async (cause) => {
      // The tested version may have been installed meanwhile, or have been too slow to tell its version.
      if (!(await currentUntested(host).catch(() => program))) return undefined;
      const said = `${program.title} was not run, because its trial did not show that it obeys the policy. It is tried again for the next task. ${remedy} The cause: ${clip(messageOf(cause), 2000)}`;
      throw new ProtocolError('PROVIDER_UNAVAILABLE', said, { cause });
    });
    if (verdict?.passed === false)
      throw new ProtocolError('PROVIDER_UNAVAILABLE', refusal(program, verdict.breach));
  }

  return override(provider, {
    settings: { ...provider.settings, provePolicy },
    async probe(host) {
      const program = await locate();
      const found = await ask(host, program);
      const subject = untested(program, found.readiness);
      return subject
        ? { ...found, readiness: { ...found.readiness, policyProof: await stateOf(subject) } }
        : found;
    },
  });
}
