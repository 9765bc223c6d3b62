import { override } from '@harness-runtime/util/internal';
import type { Caller } from './caller.ts';
import type { Logger } from './logger.ts';
import type { Appended, Store, StoredDocument } from './store.ts';

/** One append to the log of an execution. It is shared with the runtime, so change nothing in it. */
export interface Commit extends Appended {
  tenant: string;
  /** Present when a request caused it: an answer to an action, a steer or a cancel. */
  caller?: Caller | undefined;
}

/** A request that changed a conversation and left no event. */
export type ConversationChange = { conversationId: string } & (
  | { change: 'updated'; fields: ('title' | 'metadata')[] }
  | { change: 'rewound'; executionId?: string | undefined; undo?: number | undefined }
  | { change: 'rule_revoked'; ruleId: string }
  | { change: 'pushed'; branch: string; commit: string; gitCredentials?: string }
  | { change: 'fetched'; gitCredentials?: string }
);

/** Sees every event after `run.queued`. The first two methods are on the path of each text delta, so they must be quick. */
export interface Observer {
  /** Documents to save in the same commit, so that no crash parts them from the events. It may be asked twice. */
  documentsFor?(commit: Commit): StoredDocument[];
  /** After the commit. What it throws is logged. */
  committed?(commit: Commit): void;
  /** After the change, and before the reply to its request, which fails if this does. */
  conversationChanged?(caller: Caller, change: ConversationChange): Promise<void>;
  /** This node is done with an execution that has not ended here: it gave it back, or lost its lease. */
  left?(executionId: string): void;
  /** Removes what it keeps of a conversation that is gone. After a crash or a rejection, a later start calls it again. */
  conversationRemoved?(conversationId: string): Promise<void>;
}

/** The store, with each append shown to the observers. */
export function observed(
  store: Store,
  observers: readonly Observer[],
  logger: Logger,
  caller?: Caller,
): Store {
  if (observers.length === 0) return store;
  return override(store, {
    async append(tenant, id, drafts, options) {
      let commit: Commit | undefined;
      const documentsFor = (appended: Appended): StoredDocument[] => {
        const planned = { ...appended, tenant, caller };
        commit = planned;
        return observers.flatMap((observer) => observer.documentsFor?.(planned) ?? []);
      };
      const execution = await store.append(tenant, id, drafts, { ...options, documentsFor });
      for (const observer of observers) {
        try {
          if (commit) observer.committed?.(commit);
        } catch (err) {
          logger.error({ err, executionId: id }, 'an observer failed');
        }
      }
      return execution;
    },
  });
}
