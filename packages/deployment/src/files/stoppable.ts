import type { createKeyedLock } from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';

/** Enough for the changes of a cancelled execution to be recorded, unless its workspace is built to take for ever. */
export const STOP_GRACE_MS = 15_000;

/** An execution, or with no `id` a reader of the conversation's files. */
interface Owner {
  id?: string;
  conversationId: string;
}

interface Stoppable {
  /** Runs `work` in the conversation's turn. A while after `stopped` aborts, all of the owner's work is ended. */
  run<Result>(
    owner: Owner,
    work: (signal: AbortSignal) => Promise<Result>,
    stopped?: AbortSignal,
  ): Promise<Result>;
  /** Ends the work of one conversation, or of all. */
  abandon(conversationId?: string): void;
}

/** Keeps track of the snapshots under way, so that no cancel, delete or shutdown has to wait one out. */
export function createStoppable(inTurn: ReturnType<typeof createKeyedLock>): Stoppable {
  const running = new Map<AbortController, Owner>();

  function end(isMeant: (owner: Owner) => boolean, reason: ProtocolError): void {
    for (const [controller, owner] of running) if (isMeant(owner)) controller.abort(reason);
  }

  return {
    async run(owner, work, stopped) {
      const controller = new AbortController();
      const { signal } = controller;
      let timer: NodeJS.Timeout | undefined;
      const hurry = (): void => {
        const message = `The snapshot was not done ${STOP_GRACE_MS / 1000} s after the execution was stopped.`;
        const expire = (): void =>
          end(({ id }) => id === owner.id, new ProtocolError('LIMIT_EXCEEDED', message));
        timer = setTimeout(expire, STOP_GRACE_MS);
      };
      running.set(controller, owner);
      if (stopped?.aborted) hurry();
      stopped?.addEventListener('abort', hurry);
      try {
        // It may be waiting for its turn behind another's work.
        const ended = new Promise<never>((_, reject) => {
          signal.addEventListener('abort', () => reject(signal.reason));
        });
        return await Promise.race([inTurn(owner.conversationId, () => work(signal)), ended]);
      } finally {
        running.delete(controller);
        stopped?.removeEventListener('abort', hurry);
        clearTimeout(timer);
      }
    },
    abandon(conversationId) {
      const reason =
        conversationId === undefined
          ? new ProtocolError('STORE_UNAVAILABLE', 'The server is stopping. Retry later.')
          : new ProtocolError('NOT_FOUND', `The files of ${conversationId} are being deleted.`);
      end((owner) => conversationId === undefined || owner.conversationId === conversationId, reason);
    },
  };
}
