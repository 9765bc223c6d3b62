import type { EventData } from '@harness-runtime/protocol';
import { CORE_COLLECTIONS, type DocumentOf, type Documents, documentsOf } from '../ports/collections.ts';
import type { Logger } from '../ports/logger.ts';
import type { Store } from '../ports/store.ts';

const MAX_NAMES = 10;

/**
 * The programs that a session has left running, so that a notice can name them once it has ended. They are kept in the
 * store, since the session may end by a crash, and the next turn may run on another node.
 */
export class BackgroundProcesses {
  names: string[] = [];
  /** Settles when the store has `names`. Never rejects. */
  saved: Promise<unknown> = Promise.resolve();
  readonly #documents: Documents<DocumentOf<typeof CORE_COLLECTIONS.backgroundProcesses>>;
  readonly #conversationId: string;
  readonly #logger: Logger;

  constructor(store: Store, tenant: string, conversationId: string, logger: Logger) {
    this.#documents = documentsOf(store, CORE_COLLECTIONS.backgroundProcesses, tenant);
    this.#conversationId = conversationId;
    this.#logger = logger;
  }

  /** `cause` is the message of a limit that ends the session between turns. */
  set(names: string[], cause?: string): void {
    if (!cause && names.join() === this.names.join()) return;
    const conversationId = this.#conversationId;
    this.names = names;
    this.saved = this.saved
      .then((): unknown =>
        cause || names.length > 0
          ? this.#documents.save(conversationId, cause ? { names, cause } : names, { conversationId })
          : this.#documents.remove(conversationId),
      )
      .catch((err) =>
        this.#logger.error({ err, conversationId }, 'could not record the background processes'),
      );
  }

  /** Tells of what ended with the session before this one, and forgets it. */
  async takeNotices(): Promise<EventData<'notice'>[]> {
    const saved = await this.#documents.get(this.#conversationId);
    if (!saved) return [];
    await this.#documents.remove(this.#conversationId);
    return Array.isArray(saved) ? stoppedNotices(saved) : stoppedNotices(saved.names, saved.cause);
  }
}

export function stoppedNotices(names: readonly string[], cause?: string): EventData<'notice'>[] {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  const loss =
    names.length > 0 &&
    `The harness was stopped, and with it the processes that it had left running in the background: ${names.slice(0, MAX_NAMES).join(', ')}${more}. Have the agent start again those that you need.`;
  const message = [cause && `This happened after the last turn: ${cause}`, loss].filter(Boolean).join(' ');
  return message ? [{ code: 'BACKGROUND_STOPPED', message }] : [];
}
