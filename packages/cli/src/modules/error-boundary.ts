import { setImmediate as nextTurn } from 'node:timers/promises';
import { ProtocolError } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import { createLogger } from '../log.ts';
import { type ErrorHandler, runWith } from './uncaught-errors.ts';

/** Catches what a provider module leaves uncaught, and fails the calls into the module that are under way within it. */
export class ErrorBoundary {
  /** The first error that it caught. */
  failure: ProtocolError | undefined;
  readonly #file: string;
  readonly #parent: ErrorBoundary | undefined;
  readonly #calls = new Set<(failure: ProtocolError) => void>();

  constructor(file: string, parent?: ErrorBoundary) {
    this.#file = file;
    this.#parent = parent;
  }

  readonly onError: ErrorHandler = (error) => {
    createLogger().error({ module: this.#file, err: error }, 'a provider module left an error uncaught');
    const message = `The provider's module left an error uncaught: ${messageOf(error)}`;
    const failure = new ProtocolError('PROVIDER_ERROR', message, { cause: error });
    this.failure ??= failure;
    for (const fail of this.#calls) fail(failure);
  };

  /** An error of this boundary also fails the calls of the new one, but not the other way round. */
  child(): ErrorBoundary {
    return new ErrorBoundary(this.#file, this);
  }

  run<Result>(work: () => Result): Result {
    return runWith(this.onError, work);
  }

  /**
   * Rejects at an uncaught error, without waiting for `work`. The signal that `work` gets then aborts, as it does with
   * the given one. Its listeners run within the boundary.
   */
  async call<Result>(work: (signal: AbortSignal) => Result, given?: AbortSignal): Promise<Awaited<Result>> {
    if (this.failure) throw this.failure;
    const own = new AbortController();
    const abort = (reason: unknown): void => this.run(() => own.abort(reason));
    if (given?.aborted) abort(given.reason);
    given?.addEventListener('abort', () => abort(given.reason));

    const failed = Promise.withResolvers<never>();
    const fail = (failure: ProtocolError): void => {
      failed.reject(failure);
      abort(failure);
    };
    const lists = this.#parent ? [this.#calls, this.#parent.#calls] : [this.#calls];
    for (const list of lists) list.add(fail);
    try {
      const working = this.run(async () => {
        const result = await work(own.signal);
        // Node reports a promise that was left rejected only after this.
        await nextTurn();
        return result;
      });
      return await Promise.race([failed.promise, working]);
    } finally {
      for (const list of lists) list.delete(fail);
    }
  }
}
