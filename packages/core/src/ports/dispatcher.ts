import type { Execution } from '@harness-runtime/protocol';
import type { Services } from '../services.ts';
import type { EndpointChoice } from './gateway.ts';
import type { Probe } from './provider.ts';

export interface ExecutionKey {
  tenant: string;
  id: string;
  conversationId: string;
}

/** Calls `runExecution` with a lease whenever a live execution has something to do, until it has ended. */
export interface Dispatcher {
  /** Resolves once what the last server left unfinished is in the queue again. */
  readonly recovered: Promise<void>;
  /**
   * Refuses if the queue is full, and otherwise has `create` store the execution. A result with another id is the
   * original of a repeated request.
   */
  submit(key: ExecutionKey, providerId: string, create: () => Promise<Execution>): Promise<Execution>;
  /** The provider's readiness on the best machine that could run it. `probeHere` looks at this one. */
  probe(wanted: EndpointChoice, probeHere: () => Promise<Probe>): Promise<Probe>;
  status(): Pick<RuntimeStatus, 'running' | 'queued'> & { isReady: boolean };
  /** Called once `draining` has aborted. Resolves when no run is left. */
  idle(): Promise<void>;
  /** Called last, for what it has kept going meanwhile. */
  close?(): Promise<void>;
}

/** What a store that several nodes share supplies. */
export interface Cluster {
  createDispatcher(services: Services, isWorker: boolean): Dispatcher;
  /** Resolves once the worker that last ran the conversation has closed its harness, or is dead. */
  evict(conversationId: string): Promise<void>;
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
