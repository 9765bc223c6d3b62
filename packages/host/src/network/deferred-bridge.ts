import type { Bridge } from './bridge.ts';

/** Opens at the first `prepare`. A private network costs two processes, and a session that starts none needs none. */
export function deferredBridge(open: () => Promise<Bridge>): Bridge {
  let opening: Promise<Bridge> | undefined;
  let opened: Bridge | undefined;
  let isClosed = false;
  async function ready(): Promise<Bridge> {
    if (isClosed) throw new Error('The session has ended.');
    opening ??= open();
    opened = await opening;
    return opened;
  }
  return {
    prepare: async () => void (await ready()),
    join(env) {
      if (!opened) throw new Error('The network was not prepared.');
      return opened.join(env);
    },
    checkVariables: async (own) => (await ready()).checkVariables?.(own),
    refusalOf: async (url) => (await ready()).refusalOf?.(url),
    takeNotices: () => opened?.takeNotices?.() ?? [],
    connect: (port) =>
      opened?.connect?.(port) ??
      Promise.reject(Object.assign(new Error('Nothing runs there.'), { code: 'ECONNREFUSED' })),
    async close() {
      isClosed = true;
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}
