import { KNOWN_MODELS } from '@harness-runtime/formats/internal';
import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { setUp, TARGET } from './ledger-support.ts';

const PROXY = 'http://127.0.0.1:1';
const OPENROUTER = 'https://openrouter.ai/api/v1';
const MAKERS = {
  anthropic: 'https://api.anthropic.com',
  openai: 'https://api.openai.com/v1',
  google: 'https://generativelanguage.googleapis.com',
  deepseek: 'https://api.deepseek.com',
};
const cache = { cacheReadTokens: 600, cacheWriteTokens: 300 };

/** Nothing is sent to `baseUrl`: it only picks the price list. */
async function costOf(baseUrl, model, { prices = {}, input = 1000, ...call } = {}) {
  const { charge } = await setUp({ prices }).open('a');
  return (await charge(input, 100, { baseUrl, model, ...call })).usage.costUsd;
}

test.for([
  ['https://api.anthropic.com', 'claude-sonnet-4-6', 0.0045],
  [PROXY, 'claude-sonnet-4-6', 0.0045],
  [PROXY, 'claude-haiku-4-5-20251001', 0.0015],
  [PROXY, 'gpt-5.4', 0.004],
  [PROXY, 'models/gemini-2.5-pro', 0.00225],
  [OPENROUTER, 'anthropic/claude-sonnet-4.6', 0.0045],
  [OPENROUTER, 'openrouter/auto', undefined],
  ['https://api.openai.com/v1', 'claude-sonnet-4-6', undefined],
  [PROXY, 'claude-sonnet-4-6-distill', undefined],
  [PROXY, 'gpt-oss-120b', undefined],
  [PROXY, 'deepseek-chat', undefined],
  [PROXY, 'moderation', undefined],
  [PROXY, 'constructor', undefined],
  [PROXY, '', undefined],
])('at %s, %j costs %s', async ([baseUrl, model, cost]) => {
  expect(await costOf(baseUrl, model)).toBe(cost);
});

test('cached input has its own prices, and a long call its own tier', async () => {
  expect(await costOf(PROXY, 'claude-sonnet-4-6', { cache })).toBe(0.003105);
  expect(await costOf(PROXY, 'gemini-2.5-pro', { input: 300_000 })).toBe(0.7515);
  expect(await costOf(PROXY, 'claude-sonnet-4-6', { cache, input: 100 })).toBe(0.00153);
});

test("the operator's price comes first, and that for the endpoint before that for the model", async () => {
  const model = 'claude-sonnet-4-6';
  const prices = { [model]: { inputPerMTok: 10, outputPerMTok: 20, cacheReadPerMTok: 1 } };
  expect(await costOf(PROXY, model, { prices, cache })).toBe(0.0066);
  prices[`main:${model}`] = { inputPerMTok: 0, outputPerMTok: 0 };
  expect(await costOf(PROXY, model, { prices, cache })).toBe(0);
});

test('costs add up exactly, and one call without a price leaves the total out', async () => {
  const { charge } = await setUp().open('a');
  await charge(100_000, 0);
  expect((await charge(200_000, 0)).totals.costUsd).toBe(0.3);
  await charge(1, 0, { model: 'unknown' });
  expect(await charge(1, 0)).toEqual({
    usage: { inputTokens: 1, outputTokens: 0, costUsd: 0.000001 },
    totals: { inputTokens: 300_002, outputTokens: 0 },
  });
});

test.for([...KNOWN_MODELS])('%s has a price at its maker', async ([model, { maker, price }]) => {
  expect(await costOf(MAKERS[maker], model)).toBeGreaterThan(0);
  if (maker !== 'deepseek') expect(await costOf(PROXY, model)).toBe(await costOf(MAKERS[maker], model));
  // A price of our own is for a model that the library lacks.
  expect(calcPrice({}, model, { providerId: maker }) === null).toBe(price !== undefined);
});

test('a long call of a model from our own table pays its long price, also at Azure', async () => {
  const long = { input: 300_000, cache: { cacheReadTokens: 100_000 } };
  expect(await costOf('https://acme.openai.azure.com/openai/v1', 'gpt-6.3-astra', long)).toBe(3.286);
});

test("the operator's price beats a stated cost, and covers searches and one-hour caches", async () => {
  const used = { cacheWriteTokens: 1000, cacheWrite1hTokens: 1000, webSearches: 2, costUsd: 9 };
  const cost = (more) =>
    costOf(PROXY, 'claude-opus-5-6', {
      cache: used,
      prices: { 'claude-opus-5-6': { inputPerMTok: 1, outputPerMTok: 0, ...more } },
    });
  expect(await cost()).toBe(0.021);
  expect(await cost({ cacheWrite1hPerMTok: 2, perWebSearch: 0.5 })).toBe(1.002);
});

test('a stated cost of zero counts only for a model with no list price', async () => {
  const free = { cache: { costUsd: 0 } };
  expect([await costOf(PROXY, 'gpt-5.4', free), await costOf(PROXY, 'maker/free', free)]).toEqual([0.004, 0]);
});

test('a cap in dollars takes an alias of a harness, and any model at OpenRouter', async () => {
  const limits = { maxCostUsd: 1 };
  const admit = (target, options?) => setUp(options).admit('a', { limits, target: { ...TARGET, ...target } });
  for (const model of ['opus', 'sonnet[1m]', 'claude-opus-5-6[1m]']) await admit({ model });
  await admit({ api: 'gemini', model: 'auto' });
  await admit({ baseUrl: OPENROUTER, model: 'openrouter/auto' });
  await expect(admit({ api: 'openai', model: 'opus' })).rejects.toThrow('has no known price');
  const budgeted = admit({ baseUrl: OPENROUTER, model: 'openrouter/auto' }, { budgetOf: () => limits });
  await expect(budgeted).rejects.toThrow('has no known price');
});
