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
