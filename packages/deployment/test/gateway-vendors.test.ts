import { createMemoryStore } from '@harness-runtime/core';
import { defaultModel } from '@harness-runtime/formats/internal';
import { expect, test } from 'vitest';
import { EndpointDirectory } from '../src/gateway/endpoint-directory.ts';
import { headersFor } from '../src/gateway/endpoint-headers.ts';
import { readModelRequest } from '../src/gateway/model-request.ts';
import { parserFor } from '../src/gateway/parsing/parser.ts';
import { events, fakeEndpoint, KEY, metered } from './gateway-support.ts';

const OPENAI = 'https://api.openai.com/v1';
const search = (type) => ({ type: 'web_search_call', action: { type } });
const grounded = {
  candidates: [{ finishReason: 'STOP', groundingMetadata: { webSearchQueries: ['a', 'b'] } }],
  usageMetadata: { promptTokenCount: 1000 },
};
const routed = (more) => events({ choices: [], usage: { prompt_tokens: 9, completion_tokens: 9, ...more } });

test.for([
  {
    what: "Anthropic's searches and one-hour cache writes",
    api: 'anthropic',
    path: '/v1/messages',
    model: 'claude-opus-5-6',
    reply: events(
      {
        type: 'message_start',
        message: {
          usage: {
            input_tokens: 1000,
            cache_creation_input_tokens: 3000,
            cache_creation: { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 2000 },
          },
        },
      },
      { type: 'message_delta', usage: { output_tokens: 100, server_tool_use: { web_search_requests: 3 } } },
    ),
    cost: 0.004 + 0.005 + 0.016 + 0.002 + 0.03,
  },
  {
    what: "OpenAI's searches, but not the pages that it opens",
    api: 'openai',
    path: '/v1/responses',
    model: 'gpt-6.3-astra',
    reply: events({
      type: 'response.completed',
      response: {
        output: [search('search'), search('open_page'), search('search')],
        usage: { input_tokens: 1000, output_tokens: 100 },
      },
    }),
    cost: 0.008 + 0.004 + 0.02,
  },
  {
    what: "a search on Codex's own route",
    api: 'openai',
    path: '/v1/alpha/search',
    model: 'gpt-6-luna',
    reply: '{"output":"Results"}',
    cost: 0.01,
  },
  {
    what: 'each query of Gemini 3',
    api: 'gemini',
    path: '/v1beta/models/gemini-3.5-flash:generateContent',
    reply: JSON.stringify(grounded),
    cost: 0.0015 + 0.028,
  },
  {
    what: 'one grounded call of Gemini 2',
    api: 'gemini',
    path: '/v1beta/models/gemini-2.5-pro:generateContent',
    reply: JSON.stringify(grounded),
    cost: 0.00125 + 0.035,
  },
  {
    what: 'the cost that OpenRouter states, before a list price',
    api: 'openai-chat',
    path: '/v1/chat/completions',
    model: 'gpt-5.4',
    reply: routed({ cost: 0.25, cost_details: { upstream_inference_cost: 0.2 } }),
    cost: 0.25,
  },
  {
    what: "OpenRouter's fee and the vendor's charge, with the user's own key",
    api: 'openai-chat',
    path: '/v1/chat/completions',
    model: 'maker/unlisted',
    reply: routed({ cost: 0.01, is_byok: true, cost_details: { upstream_inference_cost: 0.2 } }),
    cost: 0.21,
  },
])('the ledger counts $what', async ({ api, path, model, reply, cost }) => {
  const endpoint = await fakeEndpoint((response) => response.end(reply));
  const { post, totals } = await metered(api, endpoint.url);
  await (await post(path, { model })).text();
  expect(totals[0].costUsd).toBeCloseTo(cost, 5);
});

test("an answer keeps a word that is also a header's value, and loses a credential", async () => {
  const headers = { 'x-litellm-tags': 'payments-service-api', 'X-Proxy-Token': 'proxy-0123456789abcdefghij' };
  const endpoint = await fakeEndpoint((response) =>
    response.end(JSON.stringify({ text: Object.values(headers) })),
  );
  const { post } = await metered('openai', endpoint.url, { settings: { headers } });
  expect(await (await post('/v1/responses')).json()).toEqual({
    text: ['payments-service-api', '[redacted]'],
  });
});

test("an endpoint's headers and api-version go with each call, and no reply shows a secret one", async () => {
  const secret = 'azure-0123456789abcdefghij';
  const endpoint = await fakeEndpoint((response, { headers }) =>
    response.writeHead(400, { 'x-request-id': secret }).end(JSON.stringify(headers)),
  );
  const { post, token } = await metered('openai', '', {
    settings: {
      baseUrl: `${endpoint.url}/openai?api-version=2025-04-01-preview`,
      headers: {
        'Api-Key': secret,
        'anthropic-beta': 'ours',
        'http-referer': 'https://app.test/a/long/path',
      },
    },
  });
  const headers = {
    'x-api-key': token,
    'anthropic-beta': 'theirs',
    'anthropic-workspace-id': 'another',
    'x-openai-internal-codex-responses-lite': 'true',
    'x-codex-exclude-stream-fields': 'usage',
  };
  const reply = await post('/v1/responses?beta=true', { model: 'm' }, { headers });
  const [seen] = endpoint.seen;
  expect(seen).toMatchObject({
    url: '/openai/responses?beta=true&api-version=2025-04-01-preview',
    headers: {
      'api-key': secret,
      'anthropic-beta': 'theirs,ours',
      'x-openai-internal-codex-responses-lite': 'true',
    },
  });
  expect(Object.keys(seen.headers).join()).not.toMatch(/workspace|exclude/);
  expect(reply.headers.get('x-request-id')).toBe('[redacted]');
  expect(await reply.json()).toMatchObject({
    'api-key': '[redacted]',
    'http-referer': 'https://app.test/a/long/path',
  });
});

test("at Azure's address, a key also goes as api-key", () => {
  const keyAt = (baseUrl, apiKey) => headersFor({ endpoint: { api: 'openai', baseUrl }, apiKey })['api-key'];
  const azure = 'https://acme.openai.azure.com/openai/v1';
  expect([keyAt(azure, KEY), keyAt(azure, 'eyJ.a.b'), keyAt(OPENAI, KEY)]).toEqual([
    KEY,
    undefined,
    undefined,
  ]);
});

test("at OpenAI's own address, a harness that speaks Responses gets it", async () => {
  const chosen = async (sources, apis) => {
    const directory = new EndpointDirectory({ store: createMemoryStore(), ...sources });
    const provider = { manifest: { id: 'harness' }, settings: { modelApis: apis } };
    const { keyed, harnessApi } = await directory.choose({ tenant: 'acme', provider });
    expect(keyed.endpoint.api).toBe(harnessApi);
    return harnessApi;
  };
  const ofEnvironment = (baseUrl) => ({
    vendorEndpoints: ['openai', 'openai-chat'].map((api) => ({ api, baseUrl, apiKey: KEY })),
  });
  const bound = { endpoints: { main: { api: 'openai-chat', apiKey: KEY } }, bindings: { harness: 'main' } };
  const both = ['openai-chat', 'openai'];
  expect(await chosen(ofEnvironment(), both)).toBe('openai');
  expect(await chosen(bound, both)).toBe('openai');
  expect(await chosen(ofEnvironment(), ['openai-chat'])).toBe('openai-chat');
  expect(await chosen(ofEnvironment('http://127.0.0.1:1/v1'), both)).toBe('openai-chat');
});

test('a Chat Completions call on the default model is one that OpenAI takes', async () => {
  const body = { model: defaultModel('openai-chat'), tools: [{}], max_tokens: 9, reasoning_effort: 'high' };
  const sent = async (changes, baseUrl = OPENAI) => {
    const { body: call } = await readModelRequest(
      { method: 'POST', url: '/v1/chat/completions', headers: {} },
      {
        token: 'token',
        endpoint: { api: 'openai-chat', baseUrl },
        chunks: [Buffer.from(JSON.stringify({ ...body, ...changes }))],
        parser: parserFor('acme'),
      },
    );
    return JSON.parse(Buffer.concat(call.parts));
  };
  expect(await sent({})).toEqual({ model: body.model, tools: [{}], max_completion_tokens: 9 });
  expect(await sent({ model: 'o4-mini' })).toMatchObject({
    reasoning_effort: 'high',
    max_completion_tokens: 9,
  });
  expect(await sent({}, 'http://127.0.0.1:1/v1')).toEqual(body);
});
