import type { Command, HostProcess } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { type Environment, findProgram } from './environment.ts';
import type { Containment } from './launch.ts';
import { supervise } from './supervise.ts';

export interface Place {
  cwd: string;
  env: Environment;
}

/** Processes that end together, those still starting included. */
export class ProcessScope {
  readonly #containment: Containment;
  readonly #place: Place;
  readonly #live = new Set<Promise<HostProcess | undefined>>();
  #closed = false;

  constructor(containment: Containment, place: Place) {
    this.#containment = containment;
    this.#place = place;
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

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#live].map(async (child) => (await child)?.kill()));
  }

  async #start({ command, args = [], env: own }: Command): Promise<HostProcess | undefined> {
    const env = { ...this.#place.env, ...own };
    const program = await findProgram(command, env.PATH);
    if (!program) return undefined;
    try {
      return supervise(await this.#containment.start({ program, args, cwd: this.#place.cwd, env }));
    } catch (cause) {
      // Node's own message would quote the argument or variable at fault, which may be a secret.
      const { code, message } = cause as NodeJS.ErrnoException;
      throw new ProtocolError(
        'PROVIDER_UNAVAILABLE',
        `Could not start ${program} in ${this.#place.cwd}: ${code ?? message}. Check the command, its arguments and that directory.`,
        { cause },
      );
    }
  }

  #assertOpen(): void {
    if (this.#closed) {
      throw new ProtocolError('PROVIDER_UNAVAILABLE', 'The session is closed and starts no more processes.');
    }
  }
}
