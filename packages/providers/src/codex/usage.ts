import type { Usage } from '@harness-runtime/protocol';
import type { Tokens } from './messages.ts';

/** Codex counts tokens per thread, and may report one model call twice. This counts them per execution, subagents included. */
export class UsageMeter {
  readonly #threadTotals = new Map<string | undefined, number>();
  #sum = noTokens();

  restart(): void {
    this.#sum = noTokens();
  }

  /** Takes note of a report about an earlier turn, so that its repeat is not counted. */
  pass(threadId: string | undefined, total: Tokens): void {
    this.#threadTotals.set(threadId, total.inputTokens + total.outputTokens);
  }

  /** The execution's totals, or `undefined` when the report adds nothing. */
  add(threadId: string | undefined, total: Tokens, last: Tokens): Usage | undefined {
    const isRepeat = this.#threadTotals.get(threadId) === total.inputTokens + total.outputTokens;
    this.pass(threadId, total);
    if (isRepeat || last.inputTokens + last.outputTokens === 0) return undefined;
    const sum = this.#sum;
    for (const key of Object.keys(sum) as (keyof Tokens)[]) {
      sum[key] = Math.min(sum[key] + last[key], Number.MAX_SAFE_INTEGER);
    }
    return {
      inputTokens: sum.inputTokens,
      outputTokens: sum.outputTokens,
      // Codex writes zero where the endpoint said nothing.
      ...(sum.cachedInputTokens > 0 && { cacheReadTokens: sum.cachedInputTokens }),
      ...(sum.cacheWriteInputTokens > 0 && { cacheWriteTokens: sum.cacheWriteInputTokens }),
    };
  }
}

function noTokens(): Tokens {
  return { inputTokens: 0, outputTokens: 0, cachedInputTokens: 0, cacheWriteInputTokens: 0 };
}
