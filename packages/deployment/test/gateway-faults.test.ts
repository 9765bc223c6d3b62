import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { afterAll, describe, expect, test } from 'vitest';
import { outlineOf } from '../src/gateway/call-outline.ts';
import { faultIn } from '../src/gateway/reply-ending.ts';
import { aliasToolNames, restoreToolNames } from '../src/gateway/tool-names.ts';
import { events, fakeEndpoint, KEY, metered } from './gateway-support.ts';

const model = await startScriptedModel();
afterAll(() => model.close());

const schema = { type: 'object', properties: { command: { type: 'string' } } };
const user = (content) => ({ role: 'user', content });
const REQUESTS = {
  anthropic: (text, stream, name) => [
    '/v1/messages',
    { model: 'm', stream, messages: [user(text)], tools: [{ name, input_schema: schema }] },
  ],
  openai: (text, stream, name) => [
    '/v1/responses',
    { model: 'm', stream, input: [user(text)], tools: [{ type: 'function', name, parameters: schema }] },
  ],
  'openai-chat': (text, stream, name) => [
    '/v1/chat/completions',
    { model: 'm', stream, messages: [user(text)], tools: [{ function: { name, parameters: schema } }] },
  ],
  gemini: (text, stream, name) => [
    `/v1beta/models/m:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
    {
      contents: [{ role: 'user', parts: [{ text }] }],
      tools: [{ functionDeclarations: [{ name, parameters: schema }] }],
    },
  ],
};
const fault = (kind, more = {}) => ({ fault: { kind, ...more } });
const HABITS = [
  [
    { think: 'Hm', say: 'All of it' },
    { fault: undefined, isBlank: false, callsTool: false },
  ],
  [{ run: 'ls' }, { fault: undefined, isBlank: false, callsTool: true }],
  [{ think: 'Only thought' }, { fault: undefined, isBlank: true }],
  [{ fail: { status: 429, retryAfter: 35 } }, fault('rate-limit', { status: 429, retryAfterMs: 35_000 })],
  [{ fail: { status: 503 } }, fault('unavailable', { status: 503 })],
  [{ fail: { status: 404 } }, fault('rejected', { status: 404 })],
  [{ fail: { as: 'bad-key' } }, fault('auth')],
  [{ fail: { as: 'no-credit' } }, fault('no-credit')],
  [{ fail: { as: 'overloaded' } }, fault('unavailable', { said: expect.stringMatching(/overloaded/i) })],
  [{ fail: { as: 'empty' } }, fault('empty')],
  [{ fail: { as: 'dropped' } }, fault('unreachable')],
  [
    { say: 'Half of it ', stop: 'cut' },
    { ...fault('cut'), lastWords: 'Half of it' },
  ],
  [{ say: 'Well', stop: 'refusal' }, fault('refusal')],
  [{ limits: { windowTokens: 1 } }, fault('window')],
  [{ limits: { toolNameLength: 1 } }, fault('rejected')],
];

describe.each(Object.keys(REQUESTS))('%s', (api) => {
  test.each([true, false])('the gateway tells how each call ended (stream: %s)', async (stream) => {
    const { post, endings } = await metered(api, model.url);
    for (const [step, expected] of HABITS) {
      await (await post(...REQUESTS[api](script(step), stream, 'bash'))).text();
      const target = { endpointId: `env-${api}`, model: 'm', hasTools: true };
      expect(endings.splice(0), JSON.stringify(step)).toMatchObject([{ ...target, ...expected }]);
    }
  });

  test.each([`mcp__${'long-'.repeat(14)}__send`, '3d files/é "x"'])(
    'the tool %s has a name that the vendor takes, and its own in the reply',
    async (name) => {
      const { post } = await metered(api, model.url);
      const [path, body] = REQUESTS[api]('', true, name);
      const [alias] = aliasToolNames(body, api).keys();
      const prompt = script({ limits: { toolNameLength: 64 }, tool: { name: alias } });
      const reply = await post(...REQUESTS[api](prompt, true, name));
      const text = await reply.text();
      expect(reply.status, path).toBe(200);
      expect(text).toContain(`"name":${JSON.stringify(name)}`);
      expect(text).not.toContain(alias);
    },
  );
});

test('calls in the history are renamed too, and arguments, results and good names never are', () => {
  const request = (name) => ({
    tools: [{ name: 'good', input_schema: { content: { type: 'tool_use', name: 'a.b' } } }],
    tool_choice: { type: 'tool', name },
    messages: [
      { name: 'a.b', content: [{ type: 'tool_use', name, input: { type: 'tool_use', name: 'a.b' } }] },
      { content: [{ type: 'tool_result', content: [{ type: 'tool_reference', tool_name: name }] }] },
      { tool_calls: [{ function: { name, arguments: '{"name":"a.b"}' } }] },
    ],
    input: [{ type: 'function_call', name }],
    contents: [{ parts: [{ functionResponse: { name, response: { name: 'a.b' } } }] }],
  });
  const body = request('a.b');
  const [[alias, name], ...others] = aliasToolNames(body, 'anthropic');
  expect([name, others]).toEqual(['a.b', []]);
  expect(body).toEqual(request(alias));
  expect(aliasToolNames(request('a.b'), 'gemini').size).toBe(0);
});

test('a name is restored wherever the reply is split', async () => {
  const name = 'é'.repeat(70);
  const names = aliasToolNames({ tools: [{ name }] }, 'openai');
  const reply = Buffer.from(events({ text: '漢', name: [...names.keys()][0] }));
  for (let cut = 0; cut <= reply.length; cut++) {
    const chunks = await Array.fromAsync(
      restoreToolNames([reply.subarray(0, cut), reply.subarray(cut)], names),
    );
    expect(Buffer.concat(chunks).toString()).toBe(events({ text: '漢', name }));
  }
});

test.each([
  [400, { message: 'request (5010 tokens) exceeds the available context size (4096 tokens)' }, 'window'],
  [500, { message: 'image input is not supported - hint: provide the mmproj' }, 'rejected'],
  [
    429,
    { message: 'You exceeded your current quota, please check your plan and billing details.' },
    'rate-limit',
  ],
  [402, { message: 'Payment required' }, 'no-credit'],
  [413, { message: 'Too large' }, 'window'],
  [400, { code: 'content_filter', message: 'Filtered' }, 'refusal'],
  [403, { message: 'No access to this model' }, 'auth'],
  [undefined, { code: 429, message: 'Slow down' }, 'rate-limit'],
  [undefined, { type: 'rate_limit_error', message: 'Slow down' }, 'rate-limit'],
  [undefined, { code: 'invalid_image', message: 'Bad image' }, 'rejected'],
])('%s %j is %s', (status, error, kind) => {
  expect(faultIn(status, {}, JSON.stringify({ error }), { apiKey: KEY })).toMatchObject({
    kind,
    said: error.message,
  });
});

test('an error is quoted without the key, and a date is a wait', () => {
  const headers = { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() };
  const { said, retryAfterMs } = faultIn(503, headers, `<h1>No ${KEY}</h1>`, { apiKey: KEY });
  expect(said).toBe('<h1>No [redacted]</h1>');
  expect(retryAfterMs).toBeGreaterThan(3_000_000);
});

test.each([
  ['data: [DONE]\n\n', undefined],
  ['', 'unavailable'],
])('a stream with no reason to stop that ends in %j has the fault %s', async (end, kind) => {
  const { url } = await fakeEndpoint((response) =>
    response.end(events({ choices: [{ delta: { content: 'Hi' } }] }) + end),
  );
  const { post, endings } = await metered('openai-chat', url);
  await (await post('/v1/chat/completions')).text();
  expect(endings.map(({ fault }) => fault?.kind)).toEqual([kind]);
});

test("an agent's calls share a thread, which a subagent's do not", () => {
  const tools = [{ name: 'bash' }];
  const first = outlineOf({ tools, messages: [user([{ type: 'text', text: 'Go', cache_control: {} }])] });
  expect(outlineOf({ tools, messages: [user('Go'), user('On')] }).thread).toBe(first.thread);
  expect(outlineOf({ tools, messages: [user('Look')] }).thread).not.toBe(first.thread);
  expect(outlineOf({ messages: [user('Go')] }).hasTools).toBe(false);
});
