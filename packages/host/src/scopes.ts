import { ProtocolError } from '@harness-runtime/protocol';
import type { GitGuard } from './git/guard/guard.ts';
import type { ProcessScope } from './process-scope.ts';

/** The process scopes that one host has open. */
export class Scopes {
  readonly #conversationOf = new Map<ProcessScope, string | undefined>();
  readonly #guardOf = new Map<ProcessScope, GitGuard>();
  readonly #onRefused: () => Promise<void> | undefined;
  #isClosed = false;

  /** `onRefused` undoes what making a scope has left with the host after `closeAll`. */
  constructor(onRefused: () => Promise<void> | undefined) {
    this.#onRefused = onRefused;
  }

  async add(scope: ProcessScope, conversationId?: string): Promise<void> {
    if (!this.#isClosed) return void this.#conversationOf.set(scope, conversationId);
    await Promise.all([scope.close(), this.#onRefused()]);
    throw new ProtocolError('PROVIDER_UNAVAILABLE', 'The host is closed and starts nothing more.');
  }

  /** The guard is closed once the scope's processes are gone. */
  addGuard(scope: ProcessScope, guard: GitGuard): void {
    this.#guardOf.set(scope, guard);
  }

  /** Oldest first. */
  all(): ProcessScope[] {
    return [...this.#conversationOf.keys()];
  }

  of(conversationId: string): ProcessScope[] {
    return this.all().filter((scope) => this.#conversationOf.get(scope) === conversationId);
  }

  async close(scope: ProcessScope): Promise<void> {
    await scope.close();
    await this.#guardOf.get(scope)?.close();
    this.#guardOf.delete(scope);
    this.#conversationOf.delete(scope);
  }

  async closeAll(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.all().map((scope) => this.close(scope)));
  }
}
