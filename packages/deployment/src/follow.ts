import type { Logger, Store } from '@harness-runtime/core';
import type { Collection } from '@harness-runtime/core/internal';
import { recordsOf } from './records.ts';

const AFTER_ERROR_MS = 1000;

interface FollowOptions<Value> {
  store: Store;
  logger: Logger | undefined;
  /** One of the whole deployment, which changes seldom. */
  collection: Collection<Value>;
  /** The ids to read again when a notification may have been missed, which a shared store says every few seconds. */
  known(): Iterable<string>;
  /** Has the whole collection read then, so that new documents are found too. */
  idOf?(value: Value): string;
  /** Gets nothing for a document that is gone. It may be told the same twice, but never an older state. */
  apply(id: string, value: Value | undefined): void;
}

interface Follower {
  /** As when a notification may have been missed. */
  refresh(): Promise<void>;
  /** Waits for the changes that this node has heard of. Never rejects. */
  caughtUp(): Promise<void>;
  stop(): Promise<void>;
}

/** Applies each change to a collection, whichever node made it. */
export function follow<Value>(options: FollowOptions<Value>): Follower {
  const { store, logger, collection, idOf, known, apply } = options;
  const records = recordsOf(store, collection);
  let last = Promise.resolve();
  let retry: NodeJS.Timeout | undefined;

  function inTurn(step: () => Promise<void>): Promise<void> {
    const done = last.then(step);
    last = done.catch((err) => {
      logger?.error({ err, collection: collection.name }, 'could not read a change');
      clearTimeout(retry);
      retry = setTimeout(() => void inTurn(refresh), AFTER_ERROR_MS).unref();
    });
    return done;
  }

  const read = async (id: string): Promise<void> => apply(id, await records.get(id));

  async function refresh(): Promise<void> {
    const unread = new Set(known());
    if (idOf) {
      for await (const value of records.all()) {
        unread.delete(idOf(value));
        apply(idOf(value), value);
      }
    }
    for (const id of unread) await read(id);
  }

  const unwatch = store.watchDocuments(collection.name, (changed) => {
    void inTurn(changed ? () => read(changed.id) : refresh);
  });
  return {
    refresh: () => inTurn(refresh),
    caughtUp: () => last,
    async stop() {
      unwatch();
      await last;
      clearTimeout(retry);
    },
  };
}
