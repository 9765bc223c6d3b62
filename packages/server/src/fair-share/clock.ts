import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

export interface Clock {
  now(): number;
  /** With no delay, the callback runs once the event loop has read its sockets. Gives a way to call off a later one. */
  after(ms: number, callback: () => void): () => void;
}

export const REAL_CLOCK: Clock = {
  now: performance.now.bind(performance),
  after(ms, callback) {
    const calledOff = new AbortController();
    // An immediate that is set while sockets are being read runs before they are read again.
    const due =
      ms > 0 ? sleep(ms, undefined, { signal: calledOff.signal }) : nextTurn().then(() => nextTurn());
    due.then(callback, () => {});
    return () => calledOff.abort();
  },
};
