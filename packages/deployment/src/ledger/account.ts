import { randomUUID } from 'node:crypto';
import type { Store, UsageAmounts, UsageEntry } from '@harness-runtime/core';
import { usageAmounts } from '@harness-runtime/core/internal';
import { type Execution, ProtocolError, type Usage } from '@harness-runtime/protocol';
import type { Account, UsedCall } from '../gateway/ledger-interface.ts';
import { type Budget, capInForce, reachedCap, spentBudget, totalOf } from './caps.ts';
import { amountsOf, boundedTokens, labelsOf, MAX_TEXT_LENGTH, usageSince } from './entries.ts';
import type { EntryWriter } from './entry-writer.ts';
import { toUsd } from './money.ts';
import type { OpenCalls } from './open-calls.ts';
import { canHoldCap, costOf, loadPrices, type Prices } from './prices.ts';

export interface LedgerParts {
  store: Store;
  writer: EntryWriter;
  openCalls: OpenCalls;
  prices: Prices;
  /** None holds a tenant's own key. */
  budgetOf(tenant: string, paidBy: UsageEntry['paidBy']): Promise<Budget>;
}

/** Which counts of the cache an endpoint has stated. */
interface CacheUse {
  reads: boolean;
  writes: boolean;
}

export async function openAccount(
  { store, writer, openCalls, prices: overrides, budgetOf }: LedgerParts,
  tenant: string,
  { id: executionId, conversationId, providerId, metadata, effectiveConfig, usage: usageBefore }: Execution,
): Promise<Account> {
  const { limits = {} } = effectiveConfig;
  const prices = await loadPrices(overrides);
  await writer.caughtUp();
  const labels = labelsOf(metadata, (await store.getConversation(tenant, conversationId))?.metadata);
  const owner = { conversationId, executionId, labels };
  const reportId = randomUUID();
  let used = await totalOf(store, { tenant, executionId });
  const stated = cacheUseIn(used);
  const hasOwnCap = limits.maxTokens !== undefined || limits.maxCostUsd !== undefined;

  /** The worker that had the execution before may commit its last call after this one has begun. */
  async function countOtherNodes(): Promise<void> {
    const stored = await totalOf(store, { tenant, executionId });
    // biome-ignore lint/complexity/useMathMinMax: Math.max takes no bigint.
    used = usageAmounts((name) => (stored[name] > used[name] ? stored[name] : used[name]));
  }

  /** Of those that a cap in dollars counts. A budget counts none on the tenant's own key. */
  async function hasUnpricedCall(): Promise<boolean> {
    if (used.unpricedEntries === 0n || limits.maxCostUsd !== undefined) return used.unpricedEntries > 0n;
    await writer.caughtUp();
    return (await totalOf(store, { tenant, executionId, paidBy: 'operator' })).unpricedEntries > 0n;
  }

  function entryOf(id: string, call: UsedCall): UsageEntry {
    const time = new Date(call.endedAt);
    const source = call.estimated ? 'estimate' : 'gateway';
    const { paidBy } = call;
    const tokens = boundedTokens(call.usage, paidBy);
    const cost = costOf(prices, call, { ...call.usage, ...tokens }, time);
    return {
      ...owner,
      id,
      time: time.toISOString(),
      providerId: call.providerId,
      model: call.model.slice(0, MAX_TEXT_LENGTH),
      source,
      paidBy,
      amounts: amountsOf(source, tokens, cost, paidBy),
    };
  }

  return {
    async authorize(target) {
      const budget = await budgetOf(tenant, target.paidBy);
      const costCap = capInForce(['maxCostUsd'], limits, budget);
      if (costCap && !canHoldCap(prices, target, budget)) {
        const model = target.model.slice(0, MAX_TEXT_LENGTH);
        throw new ProtocolError('LIMIT_EXCEEDED', noPriceMessage(costCap, model), {
          details: { limit: costCap, model },
        });
      }
      if (costCap && (await hasUnpricedCall())) {
        const message = `An earlier call of this execution had no known price, so ${costCap} cannot hold. Find its model in /v1/usage, and give it a price under "prices" in the server's configuration.`;
        throw new ProtocolError('LIMIT_EXCEEDED', message, { details: { limit: costCap } });
      }
      await writer.caughtUp();
      if (store.cluster && hasOwnCap) await countOtherNodes();
      const spent = await spentBudget(store, tenant, budget);
      const reached = reachedCap(limits, used);
      if (reached) {
        const message = `The execution reached its limit ${reached.limit} of ${reached.value}. Raise it in config.limits, or ask for less.`;
        throw new ProtocolError('LIMIT_EXCEEDED', message, { details: { ...reached } });
      }
      if (spent) throw new ProtocolError('LIMIT_EXCEEDED', spent.message, { details: spent.details });
    },

    track(soFar) {
      const id = randomUUID();
      return { id, end: openCalls.track(tenant, id, () => entryOf(id, soFar())) };
    },

    async charge(call, open) {
      const tokens = boundedTokens(call.usage, call.paidBy);
      const entry = entryOf(open?.id ?? randomUUID(), call);
      const { amounts } = entry;
      used = usageAmounts((name) => used[name] + amounts[name]);
      stated.reads ||= tokens.cacheReadTokens !== undefined;
      stated.writes ||= tokens.cacheWriteTokens !== undefined;
      // In one tick and in this order, so that they share a commit, or else the entry comes first.
      await Promise.all([writer.save(tenant, entry), open?.end()]);
      return { usage: { ...tokens, ...costIn(amounts) }, totals: totalsOf(used, stated) };
    },

    report(totals, model = '') {
      const added = usageSince(usageBefore, totals);
      return writer.save(tenant, {
        ...owner,
        id: reportId,
        time: new Date().toISOString(),
        providerId,
        model: model.slice(0, MAX_TEXT_LENGTH),
        source: 'harness',
        paidBy: 'operator',
        amounts: amountsOf('harness', boundedTokens(added, 'operator'), added.costUsd, 'operator'),
      });
    },
  };
}

/** The totals of an execution that a crash cut off, if the ledger knows of more than its log does. */
export async function settle(
  { store, openCalls }: LedgerParts,
  tenant: string,
  { id: executionId, usage }: Execution,
): Promise<Usage | undefined> {
  await openCalls.billCut(executionId);
  const used = await totalOf(store, { tenant, executionId });
  const logged = usage ? usage.inputTokens + usage.outputTokens : 0;
  return used.inputTokens + used.outputTokens > logged ? totalsOf(used, cacheUseIn(used)) : undefined;
}

function cacheUseIn(used: UsageAmounts): CacheUse {
  return { reads: used.cacheReadTokens > 0n, writes: used.cacheWriteTokens > 0n };
}

function totalsOf(used: UsageAmounts, stated: CacheUse): Usage {
  return {
    inputTokens: Number(used.inputTokens),
    outputTokens: Number(used.outputTokens),
    ...(stated.reads && { cacheReadTokens: Number(used.cacheReadTokens) }),
    ...(stated.writes && { cacheWriteTokens: Number(used.cacheWriteTokens) }),
    ...costIn(used),
  };
}

/** A cost is stated only when all of the use had a price. */
export function costIn({ unpricedEntries, costNanoUsd }: UsageAmounts): { costUsd?: number } {
  return unpricedEntries === 0n ? { costUsd: toUsd(costNanoUsd) } : {};
}

export function noPriceMessage(limit: string, model: string): string {
  return `The model ${JSON.stringify(model)} has no known price, so ${limit} cannot hold. Name the model as its vendor does, give it a price under "prices" in the server's configuration, or use ${limit.replace('maxCostUsd', 'maxTokens')} instead.`;
}
