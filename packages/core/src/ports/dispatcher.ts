import type { Execution } from '@harness-runtime/protocol';

/** Sees every execution that the store has accepted through to its end, alone or with other nodes. */
export interface Dispatcher {
  /** Resolves once what the last server left unfinished has its place in the queue again. */
  readonly recovered: Promise<void>;
  /**
   * Refuses if the queue is full, and otherwise has `create` store the execution. A result with another id is the
   * original of a repeated request.
   */
  submit(
    tenant: string,
    id: string,
    conversationId: string,
    create: () => Promise<Execution>,
  ): Promise<Execution>;
  /** Begins no more turns. Resolves when those under way are over, or after `ms`. */
  drain(ms: number): Promise<void>;
  status(): Omit<RuntimeStatus, 'sessions'>;
  idle(): Promise<void>;
}

export interface RuntimeStatus {
  /** `starting` until what the last server left is in the queue again, and `stopping` from `close` on. */
  phase: 'starting' | 'ready' | 'stopping';
  /** Executions that hold a slot. */
  running: number;
  /** Executions that wait for a slot, or for their turn in a conversation. On a shared store, over all nodes. */
  queued: number;
  /** Harnesses that are open, at work or warm. */
  sessions: number;
}
