import { once } from 'node:events';
import { SCRIPTED_USAGE, script, startScriptedModel } from '@harness-runtime/scripted-model';
import { afterAll, expect, test } from 'vitest';
import { events, fakeEndpoint, KEY, metered, readUntil } from './gateway-support.ts';
import { APIS, CALLS, chunk, ENDING, translated } from './translation-support.ts';

const model = await startScriptedModel();
afterAll(() => model.close());

const PAIRS = APIS.flatMap((harnessApi) =>
  APIS.filter((api) => api !== harnessApi).map((api) => [harnessApi, api]),
);
const LAST_EVENTS = {
  anthropic: '"stop_reason":"tool_use"',
  openai: '"status":"completed"',
  'openai-chat': '"finish_reason":"tool_calls"',
  gemini: '"finishReason":"STOP"',
};
const hello = (response) => response.end(chunk({ content: 'Hello' }) + ENDING);

test.each(PAIRS)(
  'a harness of %s is answered by an endpoint of %s, whose model is charged',
  async (harnessApi, api) => {
    const { meter, post, calls, endings, notices } = await metered(api, model.url, {
      harnessApi,
      model: 'gpt-5.4',
    });
    expect(meter.endpoint.api).toBe(harnessApi);
    const prompt = script({ say: 'Looking', tool: { name: 'Bash', input: { command: 'pwd' } } });
    for (const isStreamed of [true, false]) {
      const reply = await (await post(...CALLS[harnessApi](prompt, isStreamed))).text();
      for (const words of ['Looking', '"name":"Bash"', 'pwd', LAST_EVENTS[harnessApi]])
        expect(reply).toContain(words);
    }
    expect(model.requests.at(-1)).toMatchObject({ api, model: 'gpt-5.4', apiKey: KEY });
    const usage = { ...SCRIPTED_USAGE, costUsd: expect.any(Number) };
    expect(calls).toMatchObject(Array(2).fill({ api, model: 'gpt-5.4', usage, estimated: false }));
    expect(endings).toMatchObject(Array(2).fill({ hasTools: true, callsTool: true, fault: undefined }));
    expect(notices).toEqual([]);
  },
  60_000,
);

test('a call that is too large for the event loop is translated as a small one is', async () => {
  const { ask, sent } = await translated(hello);
  const long = '語\n"😀'.repeat(100_000);
  expect(await (await ask(long)).text()).toContain('Hello');
  expect(sent()[0].body.messages[0].content === long).toBe(true);
  expect(await (await ask(long, { messages: 5 })).text()).toMatch(/invalid_request_error.*messages/);
}, 60_000);

test('a call with more tools and parameters than the event loop should read is refused', async () => {
  const { ask } = await translated(hello);
  const properties = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [`p${index}`, {}]));
  const reply = await ask('Hi', { tools: [{ name: 'wide', input_schema: { type: 'object', properties } }] });
  expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('Offer fewer tools')]);
}, 60_000);

test('a tool and a parameter that the vendor would refuse come back under their own names', async () => {
  const { ask, sent } = await translated(
    (response) => {
      const [{ name, input_schema }] = sent()[0].body.tools;
      const input = { [Object.keys(input_schema.properties)[0]]: 'unread' };
      const content = [{ type: 'tool_use', id: 'toolu_0123456789', name, input }];
      response.end(
        JSON.stringify({
          type: 'message',
          content,
          stop_reason: 'tool_use',
          usage: { input_tokens: 1, output_tokens: 1 },
        }),
      );
    },
    { api: 'anthropic', harnessApi: 'openai' },
  );
  const parameters = { type: 'object', properties: { $filter: { type: 'string' } } };
  const reply = await ask('Hi', {
    stream: false,
    tools: [{ type: 'function', name: 'mail.list', parameters }],
  });
  expect((await reply.json()).output).toMatchObject([
    { name: 'mail.list', arguments: '{"$filter":"unread"}' },
  ]);
  expect(JSON.stringify(sent()[0].body)).not.toMatch(/mail\.list|\$filter/);
});

test('text reaches the harness before the reply has ended, and one that hangs up is charged in full', async () => {
  const held = Promise.withResolvers();
  const { ask, calls, firstCall } = await translated((response) => {
    response.write(chunk({ content: 'First' }));
    held.resolve(response);
  });
  const leaving = new AbortController();
  await readUntil(await ask('Hi', {}, { signal: leaving.signal }), 'First');
  leaving.abort();
  (await held.promise).end(chunk({ content: ' and last' }) + ENDING);
  await firstCall;
  expect(calls).toMatchObject([{ usage: { inputTokens: 7, outputTokens: 3 }, estimated: false }]);
});

test('the end of the execution cuts a call off, which is charged by estimate and blames nobody', async () => {
  const closed = Promise.withResolvers();
  const { ask, meter, calls, endings } = await translated((response) => {
    response.write(chunk({ content: 'First' }));
    closed.resolve(once(response, 'close'));
  });
  await readUntil(await ask(), 'First');
  await meter.end();
  await closed.promise;
  expect(calls).toMatchObject([{ estimated: true, usage: { outputTokens: 2 } }]);
  expect(endings).toEqual([]);
});

test('the ledger can bill a call under way, as it must after a crash', async () => {
  const tracked = [];
  const wrapLedger = (ledger) => ({
    ...ledger,
    async openAccount(...given) {
      const account = await ledger.openAccount(...given);
      return { ...account, track: (soFar) => tracked.push(soFar) && account.track(soFar) };
    },
  });
  const { ask } = await translated((response) => response.write(chunk({ content: 'First' })), { wrapLedger });
  await readUntil(await ask(), 'First');
  expect(tracked.map((soFar) => soFar())).toMatchObject([{ model: 'real', usage: { outputTokens: 2 } }]);
});

test("Gemini CLI's side calls, which name its own small models and want JSON, go to the execution's model", async () => {
  const { post, sent } = await translated(
    (response) => response.end(chunk({ content: '{"loops":false}' }) + ENDING),
    { harnessApi: 'gemini' },
  );
  const responseJsonSchema = { type: 'object', properties: { loops: { type: 'boolean' } } };
  const reply = await post('/v1beta/models/gemini-3.5-flash-lite:generateContent', {
    contents: [{ role: 'user', parts: [{ text: 'Is this a loop?' }] }],
    generationConfig: { responseMimeType: 'application/json', responseJsonSchema },
  });
  expect((await reply.json()).candidates[0].content.parts).toEqual([{ text: '{"loops":false}' }]);
  expect(sent()[0].body).toMatchObject({ model: 'real', response_format: { type: 'json_schema' } });
});

test("a cap stops the next call, in the harness's own format", async () => {
  const { ask, stops, sent } = await translated(hello, { harnessApi: 'gemini', limits: { maxTokens: 5 } });
  await (await ask()).text();
  expect(await (await ask()).json()).toMatchObject({ error: { code: 400, status: 'INVALID_ARGUMENT' } });
  expect(stops).toMatchObject([{ code: 'LIMIT_EXCEEDED' }]);
  expect(sent()).toHaveLength(1);
});

test('a harness gets the estimate of a usage that the endpoint does not state', async () => {
  const { ask } = await translated((response) => response.end(chunk({ content: 'Hello' }, 'stop')));
  const { usage } = await (await ask('word '.repeat(400), { stream: false })).json();
  expect(usage.input_tokens).toBeGreaterThan(500);
});

test('what is stored at a vendor is refused, whether the harness or the translation names it', async () => {
  const codex = await translated(hello, { harnessApi: 'openai' });
  expect(await (await codex.ask('Hi', { previous_response_id: 'resp_1' })).text()).toContain(
    'does not pass on',
  );
  const claude = await translated(hello, { api: 'gemini' });
  const url = 'https://generativelanguage.googleapis.com/v1beta/files/of-another-tenant';
  const refused = await claude.ask([{ type: 'document', source: { type: 'url', url } }]);
  await refused.text();
  expect(JSON.stringify([...codex.sent(), ...claude.sent()])).not.toMatch(/resp_1|fileUri/);
});

test.each([
  [429, { message: 'Slow down.' }, 'rate-limit', 429, 'rate_limit_error'],
  [401, { message: `No such key: ${KEY}` }, 'auth', 401, '[redacted]'],
  [400, { code: 'context_length_exceeded', message: 'Too much.' }, 'window', 400, 'prompt is too long'],
  [429, { code: 'insufficient_quota', message: 'Pay up.' }, 'no-credit', 400, 'credit balance'],
])('an error %i (%j) keeps its meaning', async (status, error, kind, given, words) => {
  const headers = kind === 'rate-limit' ? { 'retry-after': '7' } : {};
  const { ask, endings, calls } = await translated((response) =>
    response.writeHead(status, headers).end(JSON.stringify({ error })),
  );
  const reply = await ask();
  expect([reply.status, reply.headers.get('retry-after')]).toEqual([given, headers['retry-after'] ?? null]);
  expect(await reply.text()).toContain(words);
  expect(endings).toMatchObject([{ fault: { kind, status } }]);
  expect(calls[0].usage).toBeUndefined();
});

test('Codex hears of a full window inside a stream, the only place where it looks', async () => {
  const error = { code: 'context_length_exceeded', message: 'Too much.' };
  const { ask } = await translated((response) => response.writeHead(400).end(JSON.stringify({ error })), {
    harnessApi: 'openai',
  });
  const reply = await ask();
  expect(reply.status).toBe(200);
  expect(await reply.text()).toMatch(/response\.failed.*context_length_exceeded/);
});

const HALF_A_CALL =
  chunk({ content: 'Removing' }) +
  chunk({
    tool_calls: [
      { index: 0, id: 'call_0123456789', function: { name: 'Bash', arguments: '{"command":"rm -r /' } },
    ],
  });

test.each([
  ['is no JSON', (response) => response.end('<html>Welcome</html>'), 'could not be parsed'],
  [
    'has an event that is no JSON',
    (response) => response.end(`data: {"choi\n\n${chunk({ content: 'Hi' })}${ENDING}`),
    'could not be parsed',
  ],
  ['ends in a tool call', (response) => response.end(HALF_A_CALL), 'broke off'],
  [
    'loses its connection in a tool call',
    (response) => response.write(HALF_A_CALL, () => response.destroy()),
    'broke off',
  ],
  [
    'is too large',
    (response) => response.end(chunk({ content: 'x'.repeat(5 * 2 ** 20) }) + ENDING),
    'larger than 4 MiB',
  ],
])(
  'a reply that %s ends in an error, and in no call',
  async (_, answer, words) => {
    const { ask, endings } = await translated(answer);
    const reply = await (await ask()).text();
    expect(reply).toMatch(new RegExp(`"type":"error".*${words}`));
    expect(reply).not.toMatch(/tool_use|message_stop/);
    expect(endings).toMatchObject([{ fault: { kind: 'unavailable', said: expect.stringContaining(words) } }]);
  },
  60_000,
);

test('a secret that the endpoint echoes does not reach the harness', async () => {
  const { ask } = await translated((response) => response.end(chunk({ content: `It is ${KEY}.` }) + ENDING));
  expect(await (await ask()).text()).toContain('It is [redacted].');
});

test('each thing that is left out has one notice in an execution, however many turns it has', async () => {
  const block = (index, content_block) => [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_stop', index },
  ];
  const reply = events(
    { type: 'message_start', message: { id: 'msg_1', usage: { input_tokens: 1 } } },
    ...block(0, { type: 'hologram' }),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  );
  const { ask, begin, notices } = await translated((response) => response.end(reply), {
    harnessApi: 'openai',
    api: 'anthropic',
  });
  const tools = [...CALLS.openai('')[1].tools, { type: 'web_search' }];
  for (const id of ['exec_1', 'exec_1', 'exec_2']) {
    await begin(id);
    expect(await (await ask('Hi', { tools })).text()).toContain('response.completed');
  }
  const told = ['the tool web_search', 'hologram'].map((words) => ({
    code: 'NOT_TRANSLATED',
    message: expect.stringContaining(words),
  }));
  expect(notices).toEqual([...told, ...told]);
});

test.each([
  [
    'anthropic',
    CALLS.anthropic('')[0],
    { ...CALLS.anthropic('Cats')[1], tools: [{ type: 'web_search_20250305', name: 'web_search' }] },
  ],
  ['gemini', CALLS.gemini('')[0], { ...CALLS.gemini('Cats')[1], tools: [{ googleSearch: {} }] }],
  ['openai', '/v1/alpha/search', { model: 'm' }],
  ['openai', '/v1/responses/compact', { model: 'm' }],
])(
  "what only the vendor of %s can do (%s) is refused, and not left to the model's fancy",
  async (harnessApi, path, body) => {
    const { post, sent, notices, stops } = await translated(hello, { harnessApi });
    const reply = await post(path, body);
    expect([reply.status, (await reply.json()).error.message]).toEqual([
      400,
      expect.stringContaining('Go on without it'),
    ]);
    expect(notices).toMatchObject([{ code: 'NOT_TRANSLATED' }]);
    expect([sent(), stops]).toEqual([[], []]);
  },
);

test('tokens are counted by the endpoint where it can, and else estimated, at no charge', async () => {
  const body = CALLS.anthropic('word '.repeat(400))[1];
  const count = async ({ post, calls }) => {
    const { input_tokens } = await (await post('/v1/messages/count_tokens', body)).json();
    expect(calls).toEqual([]);
    return input_tokens;
  };
  for (const api of ['openai', 'gemini'])
    expect(await count(await metered(api, model.url, { harnessApi: 'anthropic' }))).toBe(
      SCRIPTED_USAGE.inputTokens,
    );
  for (const api of ['openai', 'openai-chat'])
    expect(
      await count(await translated((response) => response.writeHead(404).end(), { api })),
    ).toBeGreaterThan(500);
});

test.each([
  [
    'anthropic',
    '/v1/messages',
    'messages',
    [{ role: 'assistant', content: [{ type: 'thinking', thinking: 'Ours', signature: 'HRT1' }] }],
    [],
  ],
  [
    'anthropic',
    '/v1/messages',
    'messages',
    [
      {
        content: [
          { type: 'thinking', signature: 'HRT1abcd' },
          { type: 'thinking', signature: 'Eown' },
          { type: 'text', text: 'HRT1' },
        ],
      },
    ],
    [
      {
        content: [
          { type: 'thinking', signature: 'Eown' },
          { type: 'text', text: 'HRT1' },
        ],
      },
    ],
  ],
  [
    'openai',
    '/v1/responses',
    'input',
    [
      { type: 'reasoning', encrypted_content: 'HRT1abcd' },
      { type: 'reasoning', encrypted_content: 'gAAAA' },
    ],
    [{ type: 'reasoning', encrypted_content: 'gAAAA' }],
  ],
  [
    'openai-chat',
    '/v1/chat/completions',
    'messages',
    [
      {
        reasoning_details: [{ data: 'HRT1abcd' }],
        tool_calls: [{ id: 'a', extra_content: { google: { thought_signature: 'HRT1abcd' } } }],
      },
    ],
    [{ tool_calls: [{ id: 'a' }] }],
  ],
  [
    'gemini',
    '/v1beta/models/m:generateContent',
    'contents',
    [
      {
        parts: [
          { text: 'Hi', thoughtSignature: 'HRT1abcd' },
          { functionCall: {}, thoughtSignature: 'HRT1abcd' },
          { text: '', thoughtSignature: 'HRT1abcd' },
        ],
      },
    ],
    [{ parts: [{ text: 'Hi' }, { functionCall: {}, thoughtSignature: 'skip_thought_signature_validator' }] }],
  ],
])(
  'a history of %s that goes back to its own vendor loses only our signatures',
  async (api, path, field, given, wanted) => {
    const endpoint = await fakeEndpoint((response) => response.end('{}'));
    await (await (await metered(api, endpoint.url)).post(path, { model: 'm', [field]: given })).text();
    expect(endpoint.seen[0].body[field]).toEqual(wanted);
  },
);
