import type { Store } from '@harness-runtime/core';
import { Mismatch } from '../check.ts';
import type { CaseContext } from '../suite.ts';

/** Lends the store so that a failure can name the method that threw, or that never returned. */
export async function watchingCalls(
  store: Store,
  context: CaseContext,
  use: (store: Store, waitingFor: CaseContext['waitingFor']) => Promise<void>,
): Promise<void> {
  const pending = new Set<{ name: string }>();
  const throwers = new Map<unknown, string>();
  let awaited = 'the case to end';

  function report(): void {
    const [oldest] = pending;
    context.waitingFor(oldest ? `\`${oldest.name}\` to return` : awaited);
  }

  function watch(name: string, call: () => unknown): unknown {
    const entry = { name };
    let result: unknown;
    try {
      result = call();
    } catch (error) {
      throwers.set(error, name);
      throw error;
    }
    pending.add(entry);
    report();
    // The case gets the store's own promise, so the order in which it sees things happen is the store's.
    void Promise.resolve(result)
      .catch((error) => throwers.set(error, name))
      .then(() => pending.delete(entry) && report());
    return result;
  }

  const watched = new Proxy({} as Store, {
    get(_, key) {
      const member = Reflect.get(store, key);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) => watch(String(key), () => member.apply(store, args));
    },
  });
  report();
  await use(watched, (what) => {
    awaited = what;
    report();
  }).catch((error) => {
    throw throwers.has(error) ? new Mismatch(`\`${throwers.get(error)}\` to succeed`, error) : error;
  });
}
