import type { Usage } from '@harness-runtime/protocol';
import type { CallUsage, ModelUsage } from './messages.ts';

/** Counts the model calls of one turn as they happen, so that limits bite and a turn cut short has a total. */
export class UsageMeter {
  readonly #calls = new Map<string, ModelUsage>();

  /** A call's counts are reported several times and only grow. */
  record(messageId: string, usage: CallUsage | undefined): void {
    if (!usage) return;
    const known = this.#calls.get(messageId) ?? {};
    this.#calls.set(messageId, {
      inputTokens: larger(known.inputTokens, usage.input_tokens),
      outputTokens: larger(known.outputTokens, usage.output_tokens),
      cacheReadInputTokens: larger(known.cacheReadInputTokens, usage.cache_read_input_tokens),
      cacheCreationInputTokens: larger(known.cacheCreationInputTokens, usage.cache_creation_input_tokens),
    });
  }

  total(): Usage | undefined {
    return totalUsage([...this.#calls.values()]);
  }
}

export function totalUsage(parts: ModelUsage[]): Usage | undefined {
  const sum = (field: Exclude<keyof ModelUsage, 'costBasis'>): number | undefined =>
    parts.some((part) => part[field] !== undefined)
      ? parts.reduce((total, part) => total + (part[field] ?? 0), 0)
      : undefined;
  const [uncached, outputTokens] = [sum('inputTokens'), sum('outputTokens')];
  if (uncached === undefined || outputTokens === undefined) return undefined;
  const [cacheReadTokens, cacheWriteTokens] = [sum('cacheReadInputTokens'), sum('cacheCreationInputTokens')];
  // For a model that it does not know, Claude Code reports a guess.
  const priced = parts.every(({ costBasis, costUSD }) => costBasis === 'list' && costUSD !== undefined);
  return {
    inputTokens: uncached + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0),
    outputTokens,
    ...(cacheReadTokens !== undefined && { cacheReadTokens }),
    ...(cacheWriteTokens !== undefined && { cacheWriteTokens }),
    ...(priced && { costUsd: sum('costUSD') }),
  };
}

function larger(known: number | undefined, reported: number | undefined): number | undefined {
  return reported === undefined ? known : Math.max(known ?? 0, reported);
}
