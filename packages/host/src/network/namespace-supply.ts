import type { Bubblewrap } from '../sandbox/bubblewrap-launch.ts';
import { type Namespace, type Needs, openNamespace } from './namespace.ts';

/** Making a spare takes several processes, which must not compete with the harness that has just taken the last. */
const REPLACE_AFTER_MS = 1000;
/** Of the ports that only earlier sessions needed. */
const MAX_EARLIER_PORTS = 8;

/** Keeps one namespace ready, with what the last sessions needed, so that a new session waits for no process. */
export class NamespaceSupply {
  readonly #bubblewrap: Bubblewrap;
  #expected: Needs = { ports: [], hasNameServer: false, hasPidNamespace: false };
  #spare: Promise<Namespace | undefined> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(bubblewrap: Bubblewrap) {
    this.#bubblewrap = bubblewrap;
  }

  async take(needs: Needs): Promise<Namespace> {
    const earlier = this.#expected.ports.filter((port) => !needs.ports.includes(port));
    this.#expected = { ...needs, ports: [...needs.ports, ...earlier.slice(0, MAX_EARLIER_PORTS)] };
    const spare = await this.#takeSpare();
    if (spare?.isHeld()) return provided(spare, needs);
    await spare?.close();
    return provided(await openNamespace(this.#bubblewrap), needs);
  }

  /** A failure shows when `take` tries again. */
  prepareSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#spare ??= openNamespace(this.#bubblewrap)
        .then((namespace) => provided(namespace, this.#expected))
        .catch(() => undefined);
    }, REPLACE_AFTER_MS).unref();
  }

  async release(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await (await this.#takeSpare())?.close();
  }

  #takeSpare(): Promise<Namespace | undefined> | undefined {
    const spare = this.#spare;
    this.#spare = undefined;
    return spare;
  }
}

async function provided(namespace: Namespace, needs: Needs): Promise<Namespace> {
  try {
    await namespace.provide(needs);
    return namespace;
  } catch (error) {
    await namespace.close();
    throw error;
  }
}
