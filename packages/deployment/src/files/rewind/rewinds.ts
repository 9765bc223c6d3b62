import type { DocumentChange, Logger, Store } from '@harness-runtime/core';
import type { FileRewind, Files } from '@harness-runtime/core/internal';
import { createKeyedLock } from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { diskFull, messageOf } from '@harness-runtime/util/internal';
import { hasSystemCode } from '../../disk.ts';
import type { Copies } from '../moving/copies.ts';
import { type Hold, openHolds } from './holds.ts';
import { createRestorer, type RestorerOptions } from './restorer.ts';

const SWEEP_MS = 60_000;

interface Options extends RestorerOptions {
  store: Store;
  logger: Logger | undefined;
  /** Present when conversations move between nodes. */
  copies: Copies | undefined;
  read: Copies['read'];
}

/** Keeps everybody else from a conversation's files while a rewind has them, and finishes one that was cut off. */
export interface Rewinds {
  rewind: NonNullable<Files['rewind']>;
  /** Resolves once no rewind of the conversation is under way, or left half done. */
  settle(id: string): Promise<void>;
  /** Runs `work` then, and lets no rewind begin on this node meanwhile. */
  between<Result>(id: string, work: () => Promise<Result>): Promise<Result>;
  /**
   * Runs `work` with the files to itself, as a rewind has them, and saves what it did if it succeeds. `requireIdle` is
   * awaited once no run can begin, and before any file is fetched, which would replace those of a live run.
   */
  alone<Result>(id: string, requireIdle: () => Promise<void>, work: () => Promise<Result>): Promise<Result>;
  /** The result tells whether this node has begun to put back any files since. */
  watch(): () => boolean;
  /** For a conversation that is gone. A directory in place outlives it, so what was begun there is still finished. */
  forget(id: string): Promise<void>;
  close(): Promise<void>;
}

export function openRewinds(options: Options): Rewinds {
  const { store, logger, copies, read } = options;
  const closing = new AbortController();
  const holds = openHolds(store, closing.signal);
  const restorer = createRestorer(options);
  const inTurn = createKeyedLock();
  const readers = new Map<Promise<unknown>, string>();
  const underWay = new Set<Promise<unknown>>();
  let restorations = 0;

  /** Where files move, `save` lets any node go on from what `work` has done so far. */
  async function withFiles<Result>(
    id: string,
    work: (save: () => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    const checkIn = await copies?.checkOut(id);
    return work(async () => copies?.save(id, { isLast: true, ifNotOvertaken: true })).finally(checkIn);
  }

  async function prepare(id: string, hold: Hold, rewind: FileRewind): Promise<DocumentChange | undefined> {
    const target = await read(id, ['records'], () => restorer.pointOf(id, rewind.to));
    await rewind.endHarness();
    return withFiles(id, async (save) => {
      const planned = await restorer.plan(id, rewind, target);
      if (!planned) return undefined;
      await hold.enter('prepared');
      await planned.record();
      await save();
      await planned.stage();
      await save();
      return hold.commitment;
    }).catch((error) => Promise.reject(refusalFor(error)));
  }

  async function finish(id: string, hold: Hold): Promise<void> {
    const phase = await hold.phase();
    if (phase === 'clean') return;
    restorations++;
    await withFiles(id, async (save) => {
      await restorer.finish(id, phase === 'committed');
      await save();
    }).catch((cause) => {
      const message = `A rewind of ${id} could not be finished: ${messageOf(cause)}. That is tried again whenever its files are needed.`;
      throw new ProtocolError('STORE_UNAVAILABLE', message, { cause });
    });
    await hold.enter('clean');
  }

  /** Call it in the conversation's turn. */
  function holding<Result>(id: string, work: (hold: Hold) => Promise<Result>): Promise<Result> {
    const own = [...readers].flatMap(([reading, readId]) => (readId === id ? reading : []));
    const held = Promise.allSettled(own).then(async () => {
      const hold = await holds.take(id);
      try {
        await finish(id, hold);
        return await work(hold).finally(() => finish(id, hold));
      } finally {
        await hold.release();
      }
    });
    underWay.add(held);
    return held.finally(() => underWay.delete(held));
  }

  async function settleInTurn(id: string): Promise<void> {
    if (await holds.has(id)) await holding(id, async () => {});
  }

  const settle = (id: string): Promise<void> => inTurn(id, () => settleInTurn(id));

  function report(err: unknown): void {
    if (!closing.signal.aborted) logger?.error({ err }, 'could not finish a rewind');
  }

  /** A user looks at a directory in place without asking the server. */
  async function sweep(): Promise<void> {
    for (const id of await holds.ids()) await settle(id).catch(report);
  }
  let sweeping = sweep().catch(report);
  const sweepAgain = (): void => {
    sweeping = sweeping.then(sweep).catch(report);
  };
  const timer = store.cluster && setInterval(sweepAgain, SWEEP_MS).unref();

  return {
    settle,
    rewind: (id, work) =>
      inTurn(id, () => holding(id, (hold) => work((rewind) => prepare(id, hold, rewind)))),
    alone: (id, requireIdle, work) =>
      inTurn(id, () =>
        holding(id, async () => {
          await requireIdle();
          return withFiles(id, async (save) => {
            const result = await work();
            await save();
            return result;
          });
        }),
      ),
    async between(id, work) {
      const { reading } = await inTurn(id, async () => {
        await settleInTurn(id);
        const reading = work();
        readers.set(reading, id);
        return { reading };
      });
      return reading.finally(() => readers.delete(reading));
    },
    watch() {
      const before = restorations;
      return () => restorations !== before;
    },
    forget: (id) =>
      inTurn(id, () =>
        settleInTurn(id).catch((error) => {
          if (closing.signal.aborted) throw error;
          report(error);
          return holds.remove(id);
        }),
      ),
    async close() {
      closing.abort();
      clearInterval(timer);
      await Promise.allSettled([sweeping, ...underWay]);
    },
  };
}

function refusalFor(error: unknown): unknown {
  if (hasSystemCode(error, 'ENOSPC', 'EDQUOT') || /No space left on device/.test(messageOf(error)))
    return diskFull(error);
  if (!hasSystemCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENAMETOOLONG')) return error;
  const message = `The server may not write all that must be put back (${(error as NodeJS.ErrnoException).code}), so nothing was changed. Check who owns the workspace's folders.`;
  return new ProtocolError('INVALID_STATE', message, { cause: error });
}
