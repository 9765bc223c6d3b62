import { once } from 'node:events';
import { findProgram, TOOL_PATH } from './environment.ts';
import { type Containment, type Launch, type ProcessTree, startLaunch } from './launch.ts';
import { closed, complaintOf, setRef } from './launcher/start-child.ts';
import { readText } from './look-ups.ts';
import { type ProcessEntry, withRelatives } from './process-table.ts';

interface Tools {
  unshare: string;
  nsenter: string;
  setsid: string;
  env: string;
}

type Setting = Pick<Launch, 'through' | 'mounting' | 'cwd'>;

/** A PID namespace for one process tree, with mounts of its own. */
export interface PidNamespace {
  /** The parent of its PID 1. */
  pid: number;
  isHeld(): boolean;
  /** Whether it keeps this process alive. */
  setRef(isRef: boolean): void;
  /** Resolves once it is empty. Repeatable. */
  close(): Promise<void>;
}

/** A PID namespace that waits for a launch. */
export interface SparePidNamespace {
  /** Gives it at most once, and only if it is as good as a new one. */
  take(): Promise<PidNamespace | undefined>;
  /** Ends it, unless it has been taken. */
  close(): Promise<void>;
}

let proven: Promise<Tools | undefined> | undefined;

/** Proves by one real launch that this machine gives us PID namespaces, directly or in a user namespace. */
export async function probePidNamespace(): Promise<Containment | undefined> {
  const tools = await provenTools();
  return tools && { kind: 'pid-namespace', start: (launch) => startInNamespace(launch, tools) };
}

/** A failure shows when the launch makes its own. */
export function preparePidNamespace(setting: Setting): SparePidNamespace {
  const mounts = readMounts();
  let spare: Promise<PidNamespace | undefined> | undefined = Promise.all([provenTools(), mounts])
    .then(([tools]) => tools && openPidNamespace(setting, tools))
    .catch(() => undefined);
  void spare.then((namespace) => namespace?.setRef(false));
  function remove(): Promise<PidNamespace | undefined> | undefined {
    const removed = spare;
    spare = undefined;
    return removed;
  }
  return {
    async take() {
      const namespace = await remove();
      namespace?.setRef(true);
      // Its mounts are a copy, which may lack a volume that has been mounted since.
      const [then, now] = await Promise.all([mounts, namespace && readMounts()]);
      if (now && now === then && namespace?.isHeld()) return namespace;
      await namespace?.close();
      return undefined;
    },
    close: async () => (await remove())?.close(),
  };
}

function readMounts(): Promise<string> {
  return readText('/proc/self/mountinfo').catch(() => '');
}

/** Only a success is remembered, since a failure may have been for want of descriptors or processes. */
async function provenTools(): Promise<Tools | undefined> {
  proven ??= prove().catch(() => undefined);
  const tools = await proven;
  if (!tools) proven = undefined;
  return tools;
}

async function prove(): Promise<Tools | undefined> {
  if (process.platform !== 'linux') return undefined;
  const [unshare, nsenter, setsid, env] = await Promise.all(
    ['unshare', 'nsenter', 'setsid', 'env'].map((name) => findProgram(name, TOOL_PATH)),
  );
  if (!unshare || !nsenter || !setsid || !env) return undefined;
  const tools = { unshare, nsenter, setsid, env };
  const tree = await startInNamespace({ program: env, args: [], cwd: '/', env: {} }, tools);
  const { exitCode } = await tree.root.exited;
  await tree.end();
  return exitCode === 0 ? tools : undefined;
}

/** Root would lose its access to other users' files in a user namespace, so it never takes one. */
function needsUserNamespace(): boolean {
  return process.geteuid?.() !== 0;
}

/**
 * PID 1 is a `cat` that reads from the server. When its input ends, by our choice or by our death, it exits and
 * the kernel kills the rest. Ignoring SIGCHLD makes it reap orphans.
 */
async function openPidNamespace({ through, mounting, cwd }: Setting, tools: Tools): Promise<PidNamespace> {
  const holder = await startLaunch({
    program: tools.unshare,
    args: [
      ...(needsUserNamespace() ? ['--map-current-user'] : []),
      ...['--pid', '--fork', '--kill-child', '--mount-proc', '--propagation=slave'],
      ...['--', tools.env, '--ignore-signal=CHLD', 'cat'],
    ],
    cwd,
    env: { PATH: TOOL_PATH },
    through,
    mounting,
  });
  const complaint = complaintOf(holder);
  const emptied = closed(holder).then(() => {});
  // The echo proves that the namespace and its /proc are ready.
  holder.stdin.write('\n');
  if (!(await Promise.race([once(holder.stdout, 'data').catch(() => emptied), emptied])))
    throw new Error(`no PID namespace could be made (${complaint()})`);
  return {
    pid: holder.pid,
    isHeld: () => !holder.stdin.destroyed,
    setRef: (isRef) => setRef(holder, isRef),
    close() {
      setRef(holder, true);
      holder.stdin.destroy();
      return emptied;
    },
  };
}

/** The program joins as an ordinary process, so it takes signals as usual, and `nsenter` repeats how it ended. */
async function startInNamespace(launch: Launch, tools: Tools): Promise<ProcessTree> {
  const namespace = (await launch.takePidNamespace?.()) ?? (await openPidNamespace(launch, tools));
  // Root joins the network in the same step. Anybody else must do so first, from the outer user namespace.
  const through = needsUserNamespace() ? launch.through : undefined;
  const root = await startLaunch({
    ...launch,
    through,
    mounting: undefined,
    program: tools.nsenter,
    args: [
      ...(needsUserNamespace() ? ['--user', '--preserve-credentials'] : launch.through ? ['--net'] : []),
      ...[`--target=${namespace.pid}`, `--pid=/proc/${namespace.pid}/ns/pid_for_children`, '--mount', '--wd'],
      // Without a new session, a signal to the program's own group would reach `nsenter` as well.
      ...['--', ...(launch.makesSession ? [] : [tools.setsid]), launch.program, ...launch.args],
    ],
  }).catch(async (error) => {
    await namespace.close();
    throw error;
  });
  const end = async (): Promise<void> => {
    // `nsenter` stops when its child does, and the namespace lasts until it has collected that child.
    const waking = setInterval(() => root.kill('SIGCONT'), 20);
    await namespace.close();
    clearInterval(waking);
  };
  const members = (table: ProcessEntry[]): ProcessEntry[] => {
    const init = table.find(({ parent }) => parent === namespace.pid)?.pid;
    return withRelatives(
      table.filter(({ pid, parent }) => pid === root.pid || parent === init),
      table,
    );
  };
  return { root, end, members };
}
