import { KNOWN_MODELS, type ListPrice } from '@harness-runtime/formats/internal';
import type { MatchLogic, ModelInfo, ModelPrice, Usage as Units } from '@pydantic/genai-prices';
import { z } from 'zod';
import type { BilledUsage } from '../gateway/formats/format.ts';
import type { ModelTarget } from '../gateway/model-call.ts';
import type { Budget } from './caps.ts';

const rate = z.number().min(0).max(1e6);

export const PriceSchema = z
  .strictObject({
    inputPerMTok: rate.describe('US dollars for a million input tokens.'),
    outputPerMTok: rate.describe('US dollars for a million output tokens.'),
    cacheReadPerMTok: rate.optional().describe('For input read from a cache. The input price by default.'),
    cacheWritePerMTok: rate.optional().describe('For input written to a cache. The input price by default.'),
    cacheWrite1hPerMTok: rate
      .optional()
      .describe('For input written to a one-hour cache. The price of other cache writes by default.'),
    perWebSearch: rate
      .optional()
      .describe("US dollars for one web search that the endpoint runs. The model's list price by default."),
  })
  .describe('What a model costs, in place of its list price.');
export type Price = z.infer<typeof PriceSchema>;

/** By `<endpoint>:<model>`, or by model for every endpoint. */
export type Prices = Readonly<Record<string, Price>>;

/** Their closed models cost the same behind a proxy. Open weights cost whatever their host asks. */
const VENDORS = ['anthropic', 'openai', 'google'];
const OPEN_WEIGHTS = /gpt-oss|gemma/;
const SNAPSHOT = /[-@](?:\d{8}|\d{4}-\d\d-\d\d|latest)$/;

type Library = typeof import('@pydantic/genai-prices');

interface PriceList {
  overrides: Prices;
  data: Library;
}

/** The data is a megabyte of code, which only a server that calls a model needs. */
export async function loadPrices(overrides: Prices): Promise<PriceList> {
  return { overrides, data: await import('@pydantic/genai-prices') };
}

/** In US dollars, for one call, since a tier goes by the size of the call. Undefined when the price is not known. */
export function costOf(
  { overrides, data }: PriceList,
  target: ModelTarget,
  usage: BilledUsage,
  timestamp: Date,
): number | undefined {
  // A tenant's endpoint may have the id of one of the operator's.
  const ofEndpoint = target.paidBy === 'tenant' ? [] : [`${target.endpointId}:${target.model}`];
  const key = [...ofEndpoint, target.model].find((each) => Object.hasOwn(overrides, each));
  const own = key === undefined ? undefined : overrides[key];
  // A proxy may state zero for a model that it has no price for, so a list price comes before a zero.
  if (!own && usage.costUsd) return usage.costUsd;
  const listed = listPriceOf(data, target, timestamp);
  const prices = own ? ownPriceOf(own, listed) : listed;
  if (!prices) return usage.costUsd;
  const models = [{ id: 'model', match: { equals: 'model' }, prices }];
  const provider = { id: 'seller', name: 'Seller', api_pattern: '', models };
  return data.calcPrice(unitsOf(usage, target.model), 'model', { provider, timestamp })?.total_price;
}

/**
 * Whether calls to this model will have a cost. OpenRouter states it as each reply ends, which is enough for the cap
 * of one execution. It is not for a budget, which would miss every call that a cancel cuts off.
 */
export function canHoldCap(prices: PriceList, target: ModelTarget, budget: Budget): boolean {
  if (costOf(prices, target, { inputTokens: 1, outputTokens: 1 }, new Date()) !== undefined) return true;
  const seller = prices.data.findProvider({ providerApiUrl: target.baseUrl });
  return seller?.id === 'openrouter' && budget.maxCostUsd === undefined;
}

/** Each kind of cached input is part of the one above it, whatever an endpoint has stated. */
function unitsOf(usage: BilledUsage, model: string): Units {
  const read = Math.min(usage.cacheReadTokens ?? 0, usage.inputTokens);
  const written = Math.min(usage.cacheWriteTokens ?? 0, usage.inputTokens - read);
  const searches = usage.webSearches ?? 0;
  return {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_tokens: read,
    cache_write_tokens: written,
    cache_write_1h_tokens: Math.min(usage.cacheWrite1hTokens ?? 0, written),
    // Before Gemini 3, Google charges once for a call that searches, however many queries it makes.
    web_searches: model.startsWith('gemini-2') ? Math.min(searches, 1) : searches,
  };
}

function ownPriceOf(price: Price, listed: ModelPrice | undefined): ModelPrice {
  const { inputPerMTok, cacheWritePerMTok = inputPerMTok, perWebSearch } = price;
  return {
    input_mtok: inputPerMTok,
    output_mtok: price.outputPerMTok,
    cache_read_mtok: price.cacheReadPerMTok ?? inputPerMTok,
    cache_write_mtok: cacheWritePerMTok,
    cache_write_1h_mtok: price.cacheWrite1hPerMTok ?? cacheWritePerMTok,
    web_searches_kcount: perWebSearch === undefined ? listed?.web_searches_kcount : perWebSearch * 1000,
  };
}

/** From the data that ships in the package, which reaches the network only through `updatePrices`. */
function listPriceOf(
  { calcPrice, findProvider }: Library,
  { baseUrl, model }: ModelTarget,
  timestamp: Date,
): ModelPrice | undefined {
  const name = model.toLowerCase().replace(/^models\//, '');
  const seller = findProvider({ providerApiUrl: baseUrl });
  if (!seller && OPEN_WEIGHTS.test(name)) return undefined;
  const known = KNOWN_MODELS.get(name.replace(SNAPSHOT, ''));
  const sellers = seller ? [seller.id] : VENDORS;
  const makers = [...sellers, ...(seller?.fallback_model_providers ?? [])];
  if (known?.price && makers.includes(known.maker)) return inLibraryForm(known.price);
  for (const providerId of sellers) {
    const found = calcPrice({}, name, { providerId, timestamp });
    const isSameModel = found && ((known && !known.price) || isNameOf(found.model, name));
    // The data has entries with no price for tokens, which it would work out as free.
    const { input_mtok, output_mtok } = found?.model_price ?? {};
    if (isSameModel && input_mtok !== undefined && output_mtok !== undefined) return found.model_price;
  }
  return undefined;
}

/** What the catalogue knows of a model's size. The seller's own entry comes first, and then any seller's. */
export async function listedLimitsOf({ baseUrl, model }: Pick<ModelTarget, 'baseUrl' | 'model'>): Promise<{
  contextWindow?: number | undefined;
  maxOutputTokens?: number;
}> {
  const name = model.toLowerCase().replace(/^.*\//, '');
  const known = KNOWN_MODELS.get(name.replace(SNAPSHOT, ''));
  if (known?.limits) return known.limits;
  const { calcPrice, findProvider } = (await loadPrices({})).data;
  const seller = findProvider({ providerApiUrl: baseUrl });
  const entries = [seller && calcPrice({}, model, { providerId: seller.id }), calcPrice({}, name)];
  const entry = entries.find(
    (each) =>
      each?.model.context_window &&
      (known || isNameOf(each.model, name) || isNameOf(each.model, model.toLowerCase())),
  );
  return { contextWindow: entry?.model.context_window };
}

function inLibraryForm({ long, ...price }: ListPrice): ModelPrice {
  const tiered = (base: number | undefined, side: 'input' | 'output'): ModelPrice[string] =>
    long && base !== undefined ? { base, tiers: [{ start: long.above, price: base * long[side] }] } : base;
  return {
    input_mtok: tiered(price.input, 'input'),
    output_mtok: tiered(price.output, 'output'),
    cache_read_mtok: tiered(price.cacheRead, 'input'),
    cache_write_mtok: tiered(price.cacheWrite, 'input'),
    cache_write_1h_mtok: tiered(price.cacheWrite1h, 'input'),
    web_searches_kcount: price.webSearches,
  };
}

/** The data also matches by prefix and substring, which would give `claude-sonnet-4-6-distill` a price. */
function isNameOf({ id, match }: ModelInfo, name: string): boolean {
  const names = [id, ...namesIn(match)].map((each) => each.toLowerCase());
  return names.includes(name) || names.includes(name.replace(SNAPSHOT, ''));
}

function namesIn(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(namesIn);
  if ('and' in match) return match.and.flatMap(namesIn);
  return 'regex' in match ? [] : Object.values(match);
}
