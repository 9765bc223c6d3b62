import type { Usage } from '@harness-runtime/protocol';
import type { MatchLogic, ModelInfo } from '@pydantic/genai-prices';
import { z } from 'zod';
import type { ModelTarget } from '../gateway/model-call.ts';

const rate = z.number().min(0).max(1e6);

export const PriceSchema = z
  .strictObject({
    inputPerMTok: rate.describe('US dollars for a million input tokens.'),
    outputPerMTok: rate.describe('US dollars for a million output tokens.'),
    cacheReadPerMTok: rate.optional().describe('For input read from a cache. The input price by default.'),
    cacheWritePerMTok: rate.optional().describe('For input written to a cache. The input price by default.'),
  })
  .describe('What a model costs, in place of its list price.');
export type Price = z.infer<typeof PriceSchema>;

/** By `<endpoint>:<model>`, or by model for every endpoint. */
export type Prices = Readonly<Record<string, Price>>;

/** Their closed models cost the same behind a proxy. Open weights cost whatever their host asks. */
const VENDORS = ['anthropic', 'openai', 'google'];
const OPEN_WEIGHTS = /gpt-oss|gemma/;
const SNAPSHOT = /[-@](?:\d{8}|\d{4}-\d\d-\d\d|latest)$/;

type TokenCounts = Record<
  'input_tokens' | 'output_tokens' | 'cache_read_tokens' | 'cache_write_tokens',
  number
>;

interface PriceList {
  overrides: Prices;
  data: typeof import('@pydantic/genai-prices');
}

/** The data is a megabyte of code, which only a server that calls a model needs. */
export async function loadPrices(overrides: Prices): Promise<PriceList> {
  return { overrides, data: await import('@pydantic/genai-prices') };
}

/** In US dollars, for one call, since a tier goes by the size of the call. Undefined when the price is not known. */
export function costOf(
  { overrides: prices, data }: PriceList,
  target: ModelTarget,
  usage: Usage,
  time: Date,
): number | undefined {
  const read = Math.min(usage.cacheReadTokens ?? 0, usage.inputTokens);
  const written = Math.min(usage.cacheWriteTokens ?? 0, usage.inputTokens - read);
  const key = [`${target.endpointId}:${target.model}`, target.model].find((each) =>
    Object.hasOwn(prices, each),
  );
  const price = key === undefined ? undefined : prices[key];
  if (!price) {
    return listCostOf(data, target, time, {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_read_tokens: read,
      cache_write_tokens: written,
    });
  }
  const {
    inputPerMTok,
    outputPerMTok,
    cacheReadPerMTok = inputPerMTok,
    cacheWritePerMTok = inputPerMTok,
  } = price;
  const input =
    (usage.inputTokens - read - written) * inputPerMTok +
    read * cacheReadPerMTok +
    written * cacheWritePerMTok;
  return (input + usage.outputTokens * outputPerMTok) / 1e6;
}

export function hasPrice(prices: PriceList, target: ModelTarget): boolean {
  return costOf(prices, target, { inputTokens: 1, outputTokens: 1 }, new Date()) !== undefined;
}

/** From the data that ships in the package, which reaches the network only through `updatePrices`. */
function listCostOf(
  { calcPrice, findProvider }: PriceList['data'],
  { baseUrl, model }: ModelTarget,
  timestamp: Date,
  tokens: TokenCounts,
): number | undefined {
  const name = model.toLowerCase().replace(/^models\//, '');
  const seller = findProvider({ providerApiUrl: baseUrl })?.id;
  if (!seller && OPEN_WEIGHTS.test(name)) return undefined;
  for (const providerId of seller ? [seller] : VENDORS) {
    const found = calcPrice(tokens, name, { providerId, timestamp });
    // The data has entries with no price for tokens, which it would work out as free.
    const { input_mtok, output_mtok } = found?.model_price ?? {};
    if (found && input_mtok !== undefined && output_mtok !== undefined && isNameOf(found.model, name))
      return found.total_price;
  }
  return undefined;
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
