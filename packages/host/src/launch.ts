import type { Child, ChildOptions } from './launcher/child.ts';
import { startChild } from './launcher/start-child.ts';
import type { PidNamespace } from './pid-namespace.ts';
import type { ProcessEntry } from './process-table.ts';

export interface Launch extends ChildOptions {
  /** A command that runs its arguments in the network where the program belongs. Its containment starts there too. */
  through?: readonly string[] | undefined;
  /** A command that runs its arguments with the mounts that the program must start from. */
  mounting?: readonly string[] | undefined;
  /** Whether the program puts what it runs in a new session, as bubblewrap does. */
  makesSession?: boolean | undefined;
  /** Made ahead with these `through`, `mounting` and `cwd`. A containment that takes it ends it. */
  takePidNamespace?: (() => Promise<PidNamespace | undefined>) | undefined;
}

/** A way to start a program such that everything it starts in turn can be ended. */
export interface Containment {
  readonly kind: 'pid-namespace' | 'marker';
  start(launch: Launch): Promise<ProcessTree>;
}

export interface ProcessTree {
  readonly root: Child;
  /** Picks the root and its descendants, orphans included, from a table of all processes. */
  members(table: ProcessEntry[]): ProcessEntry[];
  /** Resolves once the root and every descendant is gone. Called once; never rejects. */
  end(): Promise<void>;
}

export function startLaunch(launch: Launch): Promise<Child> {
  const { through = [], mounting = [] } = launch;
  const [program = '', ...args] = [...through, ...mounting, launch.program, ...launch.args];
  return startChild({ ...launch, program, args });
}
