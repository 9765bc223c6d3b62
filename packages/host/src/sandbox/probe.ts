import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { capture } from '../capture.ts';
import { ensurePrivateDirectory, removeDirectory } from '../directories.ts';
import { markerContainment } from '../marker.ts';
import { probePidNamespace } from '../pid-namespace.ts';
import { ProcessScope } from '../process-scope.ts';
import { confine, type Rules } from './confinement.ts';

const PROBE_TIMEOUT_MS = 20_000;

/** The rules that have worked in this process, which a second `openSandbox` need not try again. */
const proven = new Set<string>();

/** Starts a shell as a harness would be started, and gives the complaint if that fails. */
export async function probe(rules: Rules): Promise<string | undefined> {
  const { bubblewrap, network, readable, hidden } = rules;
  const key = JSON.stringify([process.geteuid?.(), bubblewrap.program, network, readable, hidden]);
  if (proven.has(key)) return undefined;
  const complaint = await startShell(rules).catch((error: Error) => error.message);
  if (complaint === undefined) proven.add(key);
  return complaint;
}

async function startShell(rules: Rules): Promise<string | undefined> {
  const dataDir = await realpath(await mkdtemp(join(tmpdir(), 'harness-probe-')));
  let scope: ProcessScope | undefined;
  try {
    const home = await ensurePrivateDirectory(join(dataDir, 'home'));
    const containment = (await probePidNamespace()) ?? markerContainment(dataDir);
    const own = { dataDir, workspace: home, home, tmp: home, inherited: {}, containment: containment.kind };
    scope = new ProcessScope(containment, { cwd: home, env: {} }, await confine(rules, own));
    const child = await scope.spawn({ command: '/bin/sh', args: ['-c', ':'] });
    if (!child) return 'there is no /bin/sh';
    const { exitCode, signal, stderrTail } = await capture(child, PROBE_TIMEOUT_MS);
    return exitCode === 0 ? undefined : stderrTail.trim() || `it ended with ${signal ?? exitCode}`;
  } finally {
    await scope?.close();
    await removeDirectory(dataDir);
  }
}
