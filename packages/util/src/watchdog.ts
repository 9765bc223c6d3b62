/** Calls `onSilence` when nothing has been heard for `limitMs` and there is no reason to be silent. */
export class Watchdog {
  #lastHeard = performance.now();
  #timer: NodeJS.Timeout;

  constructor(limitMs: number, isExcused: () => boolean, onSilence: () => void) {
    const check = (): void => {
      if (isExcused()) this.hear();
      const remaining = this.#lastHeard + limitMs - performance.now();
      if (remaining > 0) this.#timer = setTimeout(check, remaining);
      else onSilence();
    };
    this.#timer = setTimeout(check, limitMs);
  }

  hear(): void {
    this.#lastHeard = performance.now();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}
