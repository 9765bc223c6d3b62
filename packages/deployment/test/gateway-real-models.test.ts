import { expect, test } from 'vitest';
import { fakeEndpoint, metered } from './gateway-support.ts';
import { chunk, ENDING, translated } from './translation-support.ts';

const hello = (response) => response.end(chunk({ content: 'Hello' }) + ENDING);
const listing = (...ids) => ({ models: ids.map((id) => ({ id })) });
const refusal = (setting, words) => ({
  code: 'CAPABILITY_UNSUPPORTED',
  message: expect.stringContaining(words),
  details: { endpointId: 'other', setting },
});

test("with no model named, it is the endpoint's only one or its vendor's default, and never the harness's", async () => {
  const local = await translated(hello, listing('qwen'));
  expect(await local.admit({})).toBe('qwen');
  expect(await local.admit({ model: 'gpt-5.4', isModelBuiltIn: true })).toBe('qwen');
  expect(await local.admit({ model: 'named' })).toBe('named');
  const vendor = await translated(hello, {
    ...listing('claude-opus-5-6', 'claude-sonnet-5-6'),
    api: 'anthropic',
    harnessApi: 'openai',
  });
  expect(await vendor.admit({})).toBe('claude-sonnet-5-6');
});

test("a submit is refused when no model can be chosen, or it names an alias of the harness's vendor", async () => {
  const { admit } = await translated(hello, listing('a', 'b', 'best'));
  await expect(admit({})).rejects.toMatchObject(refusal('config.model', 'It lists a, b, best.'));
  await expect(admit({ model: 'sonnet' })).rejects.toMatchObject(
    refusal('config.model', 'no model "sonnet"'),
  );
  expect(await admit({ model: 'best' })).toBe('best');
});

test('a refusal says why the endpoint gave no list', async () => {
  const endpoint = await fakeEndpoint((response) => response.writeHead(401).end());
  const { admit } = await metered('openai-chat', endpoint.url, { harnessApi: 'anthropic', model: 'named' });
  await expect(admit({})).rejects.toMatchObject(refusal('config.model', 'answered 401'));
});

test('a cap on cost is checked against the model that will answer', async () => {
  const { admit } = await translated(hello, listing('qwen'));
  await expect(admit({ limits: { maxCostUsd: 1 } })).rejects.toThrow(/qwen/);
});

test.each([
  ['anthropic', { id: 'real' }, 32_000],
  ['openai-chat', { id: 'real' }, undefined],
  ['openai-chat', { id: 'real', max_completion_tokens: 4096 }, 4096],
])(
  "a limit on output that is meant for the harness's own model is not sent to %s (%j)",
  async (api, listed, limit) => {
    const { ask, sent } = await translated(hello, { api, harnessApi: 'openai', models: [listed] });
    await (await ask('Hi', { max_output_tokens: 256_000 })).text();
    expect(sent()[0].body.max_tokens).toBe(limit);
  },
);

test('an effort is sent whatever the harness makes of it, and refused for a model that has none', async () => {
  const { ask, sent } = await translated(hello, { effort: 'high' });
  await (await ask()).text();
  expect(sent()[0].body.reasoning_effort).toBe('high');

  const { admit } = await translated(hello, {
    api: 'openai',
    models: [{ id: 'plain', supported_parameters: ['tools'] }],
  });
  for (const model of ['plain', 'gpt-4o'])
    await expect(admit({ model, effort: 'high' })).rejects.toMatchObject(refusal('config.effort', model));
  expect(await admit({ model: 'gpt-6.2-sol', effort: 'max' })).toBe('gpt-6.2-sol');
});

test.each([
  ['llama.cpp', 'any-name', { id: 'a.gguf', meta: { n_ctx: 32_768 } }, 32_768, 8192],
  [
    'vLLM, before the catalogue',
    'gpt-oss-120b',
    { id: 'gpt-oss-120b', max_model_len: 65_536 },
    65_536,
    16_384,
  ],
  [
    'OpenRouter',
    'a/b',
    { id: 'a/b', context_length: 200_000, top_provider: { max_completion_tokens: 4096 } },
    200_000,
    4096,
  ],
  ['the catalogue', 'moonshotai/kimi-k2.5', { id: 'other' }, 262_144, 32_000],
  ['our own table', 'gpt-6.2-sol', { id: 'other' }, 272_000, 68_000],
  ['nobody', 'claude-sonnet-4-5-distill', { id: 'other' }, 128_000, 32_000],
])(
  'the harness is told the window that %s states',
  async (_, model, listed, contextWindow, maxOutputTokens) => {
    const { meter } = await translated(hello, { model, models: [listed] });
    expect(meter.endpoint.limits).toEqual({ contextWindow, maxOutputTokens });
  },
);

test.each([
  ['anthropic', '/v1/models', { data: [{ id: 'real', max_input_tokens: 40_000 }], has_more: false }],
  ['openai', '/v1/models', { object: 'list', data: [{ id: 'real', context_window: 40_000 }] }],
  ['gemini', '/v1beta/models', { models: [{ name: 'models/real', inputTokenLimit: 40_000 }] }],
  ['gemini', '/v1beta/models/gemini-2.5-pro', { name: 'models/real', outputTokenLimit: 10_000 }],
])('a harness of %s learns of its model at %s', async (harnessApi, path, wanted) => {
  const { raw } = await translated(hello, {
    harnessApi,
    models: [{ id: 'other' }, { id: 'real', max_model_len: 40_000 }],
  });
  expect(JSON.parse((await raw('GET', path)).text)).toMatchObject(wanted);
});
