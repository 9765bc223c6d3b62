import { constants } from 'node:os';
import type { Command, HostProcess, ProcessExit } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { backgroundPrograms, descendants } from './background.ts';
import { type Environment, findProgram } from './environment.ts';
import type { Containment, ProcessTree } from './launch.ts';
import type { SessionLimits } from './limits/session-limits.ts';
import type { Confinement } from './sandbox/confinement.ts';
import { stopOnExposure } from './sandbox/hidden-paths.ts';
import type { Provided } from './setup/provision.ts';
import { supervise } from './supervise.ts';

/** What each process of a scope starts with. */
export interface ProcessDefaults {
  cwd: string;
  env: Environment;
  /** A confinement adds its variables itself. */
  provided?: Provided | undefined;
}

/** Processes that end together, those still starting included. */
export class ProcessScope {
  readonly #containment: Containment;
  readonly #defaults: ProcessDefaults;
  readonly confinement: Confinement | undefined;
  readonly #limits: SessionLimits | undefined;
  readonly #live = new Set<Promise<HostProcess | undefined>>();
  readonly #trees = new Set<ProcessTree>();
  /** What a command of one turn had left running when it exited. */
  readonly #lost: string[] = [];
  readonly #held: { close(): Promise<void> }[] = [];
  #closed = false;

  constructor(
    containment: Containment,
    defaults: ProcessDefaults,
    confinement?: Confinement,
    limits?: SessionLimits,
  ) {
    this.#limits = limits;
    limits?.passed.addEventListener('abort', () => void this.#killAll());
    this.confinement = confinement;
    this.#containment = containment;
    this.#defaults = defaults;
  }

  /** Begins what the first process will need, while the provider writes its files. That process hears of a failure. */
  prepare(): void {
    this.confinement?.bridge.prepare?.();
    this.#limits?.prepare();
  }

  /** Resolves `undefined` when the program is not installed. */
  async spawn(command: Command): Promise<HostProcess | undefined> {
    this.#assertOpen();
    const starting = this.#start(command);
    const settled = starting.catch(() => undefined);
    this.#live.add(settled);
    void settled.then((child) => child?.exited).then(() => this.#live.delete(settled));
    const child = await starting;
    this.#assertOpen();
    return child;
  }

  /** Closes this too, once the processes have ended. */
  hold<Held extends { close(): Promise<void> }>(held: Held): Held {
    this.#assertOpen();
    this.#held.push(held);
    return held;
  }

  backgroundPrograms(): string[] {
    if (this.#limits?.passed.aborted) return [];
    return [...new Set([...this.#backgroundOf([...this.#trees]), ...this.#lost])];
  }

  descendants(): string[] {
    return descendants([...this.#trees]);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#killAll();
    await Promise.all([this.confinement, this.#limits, ...this.#held].map((each) => each?.close()));
  }

  #backgroundOf(trees: readonly ProcessTree[]): string[] {
    // They are being ended, and may be thousands.
    return this.#limits?.passed.aborted ? [] : backgroundPrograms(trees, this.#limits?.pids());
  }

  async #killAll(): Promise<void> {
    await Promise.all([...this.#live].map(async (child) => (await child)?.kill()));
  }

  async #start(wanted: Command): Promise<HostProcess | undefined> {
    const { command, args = [], env: own } = wanted;
    const env = { ...this.#defaults.env, ...own };
    const program = await findProgram(command, env.PATH);
    if (!program) return undefined;
    try {
      const launch = { program, args, cwd: this.#defaults.cwd, env };
      // Only a namespace ends a sandbox that has outlived its parent, should the server be killed.
      const lastsOneTurn = wanted.lastsOneTurn === true && this.#containment.kind === 'pid-namespace';
      const confined = await this.confinement?.wrap(launch, { ...wanted, lastsOneTurn });
      const wrapped = confined && (await (this.#limits?.wrap(confined) ?? confined));
      const tree = await this.#containment.start(
        wrapped ?? { ...launch, env: this.#defaults.provided?.addTo(env, own) ?? env },
      );
      if (wanted.lastsOneTurn)
        void tree.root.exited.then(() => this.#lost.push(...this.#backgroundOf([tree])));
      const child = supervise(tree);
      this.#trees.add(tree);
      this.#limits?.watch(tree.root.pid, child.exited);
      void child.exited.then(() => this.#trees.delete(tree));
      return wrapped
        ? stopOnExposure({ ...child, exited: child.exited.then(withSignal) }, wrapped.exposed)
        : child;
    } catch (cause) {
      if (cause instanceof ProtocolError) throw cause;
      // Node's own message would quote the argument or variable at fault, which may be a secret.
      const { code, message } = cause as NodeJS.ErrnoException;
      throw new ProtocolError(
        'PROVIDER_UNAVAILABLE',
        `Could not start ${program} in ${this.#defaults.cwd}: ${code ?? message}. Check the command, its arguments and that directory.`,
        { cause },
      );
    }
  }

  #assertOpen(): void {
    this.#limits?.passed.throwIfAborted();
    if (this.#closed) {
      throw new ProtocolError('PROVIDER_UNAVAILABLE', 'The session is closed and starts no more processes.');
    }
  }
}

/** Bubblewrap reports a signal as a shell does, by 128 plus its number. */
function withSignal(exit: ProcessExit): ProcessExit {
  const signal = Object.entries(constants.signals).find(([, number]) => 128 + number === exit.exitCode)?.[0];
  return signal ? { ...exit, exitCode: null, signal } : exit;
}
