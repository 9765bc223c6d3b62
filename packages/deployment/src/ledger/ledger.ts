import type { Logger, Store } from '@harness-runtime/core';
import { ERRORS_TO_CONSOLE } from '@harness-runtime/core/internal';
import { isModelAlias } from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES as ROUTES } from '@harness-runtime/protocol/deployment';
import type { RouteHandler } from '@harness-runtime/server';
import type { Erasable } from '../erasure/steps.ts';
import type { Ledger } from '../gateway/ledger-interface.ts';
import { type LedgerParts, noPriceMessage, openAccount, settle } from './account.ts';
import { type Budget, capInForce, spentBudget } from './caps.ts';
import { EntryWriter } from './entry-writer.ts';
import { OpenCalls } from './open-calls.ts';
import { canHoldCap, loadPrices, type Prices } from './prices.ts';
import { reportUsage } from './report.ts';

interface LedgerOptions {
  store: Store;
  logger?: Logger | undefined;
  /** They come before the list prices. */
  prices?: Prices | undefined;
  /** Asked at each submit and before each model call. */
  budgetOf?: ((tenant: string) => Budget | undefined | Promise<Budget | undefined>) | undefined;
}

export function createLedger({ store, prices = {}, budgetOf, logger = ERRORS_TO_CONSOLE }: LedgerOptions): {
  ledger: Ledger;
  handlers: RouteHandler[];
  startBilling: OpenCalls['startBilling'];
  erasable: Erasable;
} {
  const writer = new EntryWriter(store);
  const parts: LedgerParts = {
    store,
    writer,
    openCalls: new OpenCalls(store, logger),
    prices,
    budgetOf: async (tenant, paidBy) => (paidBy === 'operator' && (await budgetOf?.(tenant))) || {},
  };

  const admit: Ledger['admit'] = async ({ tenant, providerId, limits = {}, target }) => {
    const budget = await parts.budgetOf(tenant, target?.paidBy ?? 'operator');
    const spent = await spentBudget(store, tenant, budget);
    if (spent) throw new ProtocolError('BUDGET_EXHAUSTED', spent.message, { details: spent.details });

    const limit = capInForce(target ? ['maxCostUsd'] : ['maxTokens', 'maxCostUsd'], limits, budget);
    if (!limit) return;
    const setting = limit.startsWith('budget.') ? limit : `config.limits.${limit}`;
    const refusal = (message: string): ProtocolError =>
      new ProtocolError('CAPABILITY_UNSUPPORTED', message, { details: { providerId, setting } });
    if (!target) {
      throw refusal(
        `Provider ${providerId} does not call its model through the gateway, so ${setting} cannot hold. Give the provider an endpoint, use another provider, or do without that limit.`,
      );
    }
    const { model } = target;
    // The model that a harness chooses, or means by an alias, is checked at its first call.
    if (model === undefined || isModelAlias(target.api, model)) return;
    if (!canHoldCap(await loadPrices(prices), { ...target, model }, budget))
      throw refusal(noPriceMessage(setting, model));
  };

  return {
    ledger: {
      admit,
      openAccount: (tenant, execution) => openAccount(parts, tenant, execution),
      settle: (tenant, execution) => settle(parts, tenant, execution),
    },
    handlers: [{ route: ROUTES.getUsage, handle: (call) => reportUsage(store, call) }],
    startBilling: () => parts.openCalls.startBilling(),
    erasable: {
      erase: (tenant) => parts.openCalls.billCutOf(tenant),
      clear: async () => void (await Promise.all([writer.caughtUp(), parts.openCalls.caughtUp()])),
    },
  };
}
