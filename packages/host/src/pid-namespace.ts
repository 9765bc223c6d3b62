import { once } from 'node:events';
import { findProgram, SYSTEM_PATH } from './environment.ts';
import { type Containment, type Launch, type ProcessTree, spawnDetached } from './launch.ts';
import { type ProcessEntry, withRelatives } from './process-table.ts';

export const TOOL_PATH = `${SYSTEM_PATH}:/run/current-system/sw/bin`;

interface Tools {
  unshare: string;
  nsenter: string;
  setsid: string;
  env: string;
}

/** Proves by one real launch that this machine gives us PID namespaces, directly or in a user namespace. */
export async function probePidNamespace(): Promise<Containment | undefined> {
  if (process.platform !== 'linux') return undefined;
  const [unshare, nsenter, setsid, env] = await Promise.all(
    ['unshare', 'nsenter', 'setsid', 'env'].map((name) => findProgram(name, TOOL_PATH)),
  );
  if (!unshare || !nsenter || !setsid || !env) return undefined;
  // Root would lose its access to other users' files in a user namespace, so it never takes one.
  const unprivileged = process.geteuid?.() !== 0;
  const start = (launch: Launch): Promise<ProcessTree> =>
    startInNamespace(launch, { unshare, nsenter, setsid, env }, unprivileged);
  try {
    const tree = await start({ program: env, args: [], cwd: '/', env: {} });
    const [exitCode] = await once(tree.root, 'exit');
    await tree.end();
    return exitCode === 0 ? { kind: 'pid-namespace', start } : undefined;
  } catch {
    return undefined;
  }
}

/**
 * PID 1 is a `cat` that reads from the server. When its input ends, by our choice or by our death, it exits and
 * the kernel kills the rest. Ignoring SIGCHLD makes it reap orphans. The program joins as an ordinary process,
 * so it takes signals as usual, and `nsenter` repeats its exit code or signal exactly.
 */
async function startInNamespace(launch: Launch, tools: Tools, unprivileged: boolean): Promise<ProcessTree> {
  const keeper = await spawnDetached({
    program: tools.unshare,
    args: [
      ...(unprivileged ? ['--map-current-user'] : []),
      ...['--pid', '--fork', '--kill-child', '--mount-proc', '--propagation=slave'],
      ...['--', tools.env, '--ignore-signal=CHLD', 'cat'],
    ],
    cwd: launch.cwd,
    env: { PATH: TOOL_PATH },
    through: launch.through,
  });
  let complaint = '';
  keeper.stderr.on('data', (chunk) => {
    complaint ||= String(chunk).trim();
  });
  const emptied = new Promise<void>((resolve) => keeper.once('close', () => resolve()));
  const release = (): Promise<void> => {
    keeper.stdin.destroy();
    return emptied;
  };

  try {
    // The echo proves that the namespace and its /proc are ready.
    keeper.stdin.write('\n');
    if (!(await Promise.race([once(keeper.stdout, 'data'), emptied]))) {
      throw new Error(`no PID namespace could be made (${complaint})`);
    }
    const root = await spawnDetached({
      ...launch,
      program: tools.nsenter,
      args: [
        ...(unprivileged ? ['--user', '--preserve-credentials'] : []),
        ...[`--target=${keeper.pid}`, `--pid=/proc/${keeper.pid}/ns/pid_for_children`, '--mount', '--wd'],
        // Without `setsid`, a signal to the program's own group would reach `nsenter` as well.
        ...['--', tools.setsid, launch.program, ...launch.args],
      ],
    });
    const end = async (): Promise<void> => {
      // `nsenter` stops when its child does, and the namespace lasts until it has collected that child.
      const waking = setInterval(() => root.kill('SIGCONT'), 20);
      await release();
      clearInterval(waking);
    };
    const members = (table: ProcessEntry[]): ProcessEntry[] => {
      const init = table.find(({ parent }) => parent === keeper.pid)?.pid;
      return withRelatives(
        table.filter(({ pid, parent }) => pid === root.pid || parent === init),
        table,
      );
    };
    return { root, end, members };
  } catch (error) {
    await release();
    throw error;
  }
}
