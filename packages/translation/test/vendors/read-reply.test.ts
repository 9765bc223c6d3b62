import { describe, expect, test, vi } from 'vitest';
import { readCount } from '../../src/vendors/index.ts';
import { APIS, keptOf, read, reading, sse, tool, write } from './support.ts';
import { ARGUMENTS, anthropic, chat, gemini, responses, STREAMS, WHOLES } from './vendor-replies.ts';

const USAGE = { inputTokens: 100, cacheReadTokens: 60, outputTokens: 20 };
const WHOLE_REPLY = [
  { type: 'reasoning', text: 'Hm.' },
  { type: 'reasoning-end' },
  { type: 'text', text: 'Reading…' },
  ...ARGUMENTS.map((input) => ({ type: 'call', name: 'read', input })),
  { type: 'finish', reason: 'calls', usage: USAGE },
];
const ofType = (parts, wanted) => parts.filter(({ type }) => type === wanted);
const faultOf = (kind, words) => ({ type: 'fault', fault: { kind, said: expect.stringMatching(words) } });
const chatCall = (text, reason = 'tool_calls', name = 'read') =>
  sse(chat.call(0, 'call_0', name, text), ...chat.end(reason));

describe.each(APIS)('%s', (api) => {
  const stream = sse(...STREAMS[api]);

  test('a stream gives reasoning, text, whole calls and usage, wherever its bytes are cut', async () => {
    expect(await read(api, stream)).toMatchObject(WHOLE_REPLY);
    const bytes = [...Buffer.from(stream.replaceAll('\n', '\r\n'))].map((byte) => [byte]);
    expect(await read(api, bytes)).toMatchObject(WHOLE_REPLY);
  });

  test('a whole body gives the same, also where a stream was asked for', async () => {
    expect(await read(api, `\n${JSON.stringify(WHOLES[api])}`)).toMatchObject(WHOLE_REPLY);
  });

  test('a stream that ends early gives a fault and no call, at an event or inside one', async () => {
    // Chat Completions is whole once it has given its reason.
    const events = api === 'openai-chat' ? STREAMS[api].slice(0, -2) : STREAMS[api];
    for (const at of events.keys()) {
      for (const body of [sse(...events.slice(0, at)), sse(...events.slice(0, at + 1)).slice(0, -5)]) {
        const parts = await read(api, body);
        expect(parts.filter(({ type }) => /call|finish|fault/.test(type))).toMatchObject([{ type: 'fault' }]);
      }
    }
  });

  test('a connection that fails keeps the text so far, and its error is not repeated', async () => {
    async function* broken() {
      yield sse(...STREAMS[api].slice(0, -3), ...(api === 'gemini' ? [STREAMS.gemini[1]] : []));
      throw new Error('read ECONNRESET 10.0.0.7');
    }
    const parts = await read(api, broken());
    expect(ofType(parts, 'text')).toHaveLength(1);
    expect(parts.at(-1)).toMatchObject(faultOf('unavailable', /^The reply broke off before its end\.$/));
  });

  test('what cannot be parsed is a fault that says so', async () => {
    for (const body of ['<html>Bad gateway</html>', '{"id": ', sse('not json'), sse('7')])
      expect(await read(api, body)).toMatchObject([faultOf('unavailable', /could not be parsed/)]);
    expect(await read(api, ' ')).toEqual([{ type: 'fault', fault: { kind: 'empty' } }]);
    const other = APIS[(APIS.indexOf(api) + 1) % APIS.length];
    for (const body of ['{}', '[]', sse(...STREAMS[other]), JSON.stringify(WHOLES[other])])
      expect(await read(api, body)).toMatchObject([{ type: 'fault' }]);
  });

  test('text is passed on before the next chunk comes, and a reader that leaves does not wait', async () => {
    const released = Promise.withResolvers();
    const resumed = Promise.withResolvers();
    const upTo = STREAMS[api].findIndex((event) => JSON.stringify(event).includes('Reading'));
    async function* slow() {
      try {
        yield sse(...STREAMS[api].slice(0, upTo + 1));
        await resumed.promise;
        for (;;) yield sse(STREAMS[api][upTo]);
      } finally {
        released.resolve('released');
      }
    }
    for await (const part of reading(api, slow())) if (part.type === 'text') break;
    resumed.resolve();
    expect(await released.promise).toBe('released');
  });
});

test.each(['anthropic', 'openai', 'openai-chat'])(
  '%s ends at its last event on a connection that stays open',
  async (api) => {
    async function* open() {
      yield sse(...STREAMS[api]);
      await new Promise(() => {});
    }
    expect(await read(api, open())).toMatchObject(WHOLE_REPLY);
  },
);

test('the pieces of a call count as progress', async () => {
  const parts = await Array.fromAsync(reading('openai-chat', chatCall('{}')));
  expect(parts[0]).toEqual({ type: 'progress' });
});

test.each([
  [
    'anthropic',
    400,
    { type: 'error', error: { type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8' } },
    'window',
  ],
  [
    'anthropic',
    529,
    { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
    'unavailable',
  ],
  ['openai', 429, { error: { code: 'insufficient_quota', message: 'No quota.' } }, 'no-credit'],
  ['openai', 400, { error: { code: 'context_length_exceeded', message: 'Too long.' } }, 'window'],
  ['openai-chat', 401, { error: { code: 401, message: 'No key.' } }, 'auth'],
  [
    'gemini',
    429,
    { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'Slow down.' } },
    'rate-limit',
  ],
])('an error of %s with status %i keeps its meaning, also inside a 200', async (api, status, body, kind) => {
  const fault = { kind, said: body.error.message };
  const headers = { 'retry-after': kind === 'rate-limit' ? '2' : undefined };
  expect(await read(api, JSON.stringify(body), { status, headers })).toEqual([
    { type: 'fault', fault: { ...fault, status, retryAfterMs: headers['retry-after'] && 2000 } },
  ]);
  for (const reply of [JSON.stringify(body), sse(...STREAMS[api].slice(0, -1), body)]) {
    const parts = await read(api, reply);
    expect([ofType(parts, 'call'), parts.at(-1)]).toEqual([[], { type: 'fault', fault }]);
  }
});

test.each([
  { type: 'response.failed', response: { error: { code: 'rate_limit_exceeded', message: 'Slow down.' } } },
  { type: 'error', code: 'rate_limit_exceeded', message: 'Slow down.' },
])('Responses states an error as the event $type', async (event) => {
  expect(await read('openai', sse(responses.start, event))).toMatchObject([
    faultOf('rate-limit', /^Slow down\.$/),
  ]);
});

test('an error outside the events of a stream is read, as Gemini and llama.cpp send one', async () => {
  const error = { code: 429, message: 'Slow down.' };
  const fault = faultOf('rate-limit', /^Slow down\.$/);
  const bare = sse(gemini.parts({ text: 'Hi.' })) + JSON.stringify({ error }, null, 2);
  expect(await read('gemini', bare)).toMatchObject([{ type: 'text' }, fault]);
  expect(
    await read(
      'gemini',
      [...Buffer.from(bare)].map((byte) => [byte]),
    ),
  ).toMatchObject([{ type: 'text' }, fault]);
  function* reset() {
    yield bare;
    throw new Error('read ECONNRESET');
  }
  expect(await read('gemini', reset())).toMatchObject([{ type: 'text' }, fault]);
  expect(await read('openai-chat', `error: ${JSON.stringify(error)}\n\n${sse('[DONE]')}`)).toMatchObject([
    fault,
  ]);
});

describe('the reason of a stop', () => {
  const said = {
    anthropic: (reason) => [anthropic.start, ...anthropic.text(0, 'Hi.'), ...anthropic.end(reason)],
    openai: (reason) => [
      responses.added(0, responses.message()),
      responses.done(0, responses.message('Hi.')),
      responses.end(reason),
    ],
    'openai-chat': (reason) => [chat.delta({ content: 'Hi.' }), ...chat.end(reason)],
    gemini: (reason) => [gemini.end(reason, { text: 'Hi.' })],
  };

  test.each([
    [
      'anthropic',
      { end_turn: 'end', max_tokens: 'length', model_context_window_exceeded: 'length', refusal: 'refusal' },
    ],
    ['openai', { '': 'end', max_output_tokens: 'length', content_filter: 'refusal' }],
    [
      'openai-chat',
      {
        stop: 'end',
        '': 'end',
        eos: 'end',
        tool_calls: 'end',
        length: 'length',
        content_filter: 'refusal',
        abort: 'fault',
        error: 'fault',
      },
    ],
    [
      'gemini',
      {
        STOP: 'end',
        MAX_TOKENS: 'length',
        CONTINUATION: 'length',
        SAFETY: 'refusal',
        MALFORMED_FUNCTION_CALL: 'fault',
      },
    ],
  ])('in %s', async (api, reasons) => {
    for (const [given, reason] of Object.entries(reasons)) {
      const last = reason === 'fault' ? faultOf('unavailable', given) : { type: 'finish', reason };
      expect(await read(api, sse(...said[api](given))), given).toMatchObject([
        { type: 'text', text: 'Hi.' },
        last,
      ]);
    }
  });

  test('is `calls` if a server says `stop` with them, and a fault if it promises a call and gives nothing', async () => {
    expect((await read('openai-chat', chatCall('{}', 'stop'))).at(-1).reason).toBe('calls');
    expect(await read('openai-chat', sse(...chat.end('tool_calls')))).toMatchObject([
      faultOf('unavailable', /has none/),
    ]);
  });

  test('is a refusal if Gemini blocks the prompt', async () => {
    const blocked = sse({ promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } });
    expect(await read('gemini', blocked)).toEqual([{ type: 'finish', reason: 'refusal', usage: undefined }]);
  });
});

describe('a call', () => {
  test.each([
    [
      'anthropic',
      [
        anthropic.start,
        ...anthropic.call(0, 'a', 'read', ARGUMENTS[0]),
        ...anthropic.call(1, 'b', 'read'),
        ...anthropic.end('max_tokens'),
      ],
    ],
    [
      'openai',
      [
        responses.done(0, responses.call(0, ARGUMENTS[0])),
        responses.done(1, responses.call(1, '{"pa', 'incomplete')),
        responses.end('max_output_tokens'),
      ],
    ],
    [
      'openai-chat',
      [
        chat.call(0, 'a', 'read', ARGUMENTS[0]),
        chat.call(1, 'b', 'read', '{"path":"closed by the serv"}'),
        ...chat.end('length'),
      ],
    ],
  ])(
    'that %s cut at the output limit is left out, and the whole one before it is kept',
    async (api, events) => {
      expect(await read(api, sse(...events))).toMatchObject([
        { type: 'call', input: ARGUMENTS[0] },
        { type: 'notice', text: expect.stringContaining('was cut') },
        { type: 'finish', reason: 'length' },
      ]);
    },
  );

  test('that never ended is a fault, though the stream is closed properly', async () => {
    const begun = anthropic.call(0, 'a', 'read', '{"pa').slice(0, -1);
    for (const [api, body] of [
      ['anthropic', sse(anthropic.start, ...begun, ...anthropic.end('end_turn'))],
      ['openai', sse(responses.added(0, responses.call(0, '', 'in_progress')), responses.end())],
      ['openai-chat', sse(chat.call(0, 'a', 'read', '{"pa'), '[DONE]')],
      ['openai-chat', sse(chat.call(0, 'a', 'read', ''), '[DONE]')],
    ])
      expect(await read(api, body)).toMatchObject([faultOf('unavailable', /middle of a tool call/)]);
  });

  test('with no name is a fault', async () => {
    expect(await read('openai-chat', chatCall('{}', 'tool_calls', ''))).toMatchObject([{ type: 'fault' }]);
  });

  test.each([
    ['', '{}'],
    [{ path: 'a' }, '{"path":"a"}'],
    ['"{\\"path\\":\\"a\\"}"', '{"path":"a"}'],
    ['{"id": 12345678901234567890}', '{"id": 12345678901234567890}'],
  ])('with the arguments %j has the input %s', async (given, input) => {
    expect((await read('openai-chat', chatCall(given)))[0]).toMatchObject({ name: 'read', input });
  });

  test('of a tool that takes free text may give the text alone, but no broken JSON', async () => {
    const tools = [{ ...tool('read'), declared: { name: 'read', kind: 'text' } }];
    const [bare] = await read('openai-chat', chatCall('*** Begin Patch'), { tools });
    expect(bare).toMatchObject({ name: 'read', input: '{"input":"*** Begin Patch"}' });
    expect((await read('openai-chat', chatCall('{"input":"***'), { tools }))[1].name).toBe(
      'invalid_tool_call',
    );
  });

  test.each(["{path: 'a'}", '[1]', '{"path":"a"}{"path":"b"}x'])(
    'with the arguments %s runs no tool, and the model learns why',
    async (text) => {
      const parts = await read('openai-chat', chatCall(text));
      expect(parts).toMatchObject([
        { type: 'notice' },
        { type: 'call', name: 'invalid_tool_call' },
        { reason: 'calls' },
      ]);
      const [, reply, answer] = (await write('openai-chat', { prompt: keptOf(parts) })).body.messages;
      expect(reply.tool_calls[0].function).toEqual({ name: 'read', arguments: '{}' });
      expect(answer.content).toContain(`valid JSON. You wrote: ${text}`);
    },
  );

  test('gets a unique id in place of a short or odd one, and the vendor gets its short one back', async () => {
    const body = sse(
      ...['call_0', 'functions.read:1'].map((id, at) => chat.call(at, id, 'read', '{}')),
      ...chat.end('stop'),
    );
    const [first, second] = [await read('openai-chat', body), await read('openai-chat', body)];
    const ids = ofType([...first, ...second], 'call').map(({ id }) => id);
    expect(new Set(ids.filter((id) => /^[\w-]{16,40}$/.test(id))).size).toBe(4);
    const { messages } = (await write('openai-chat', { prompt: keptOf(first) })).body;
    expect(messages[1].tool_calls[0].id).toBe('call_0');
  });

  test('comes back under the names that the harness gave the tool and its parameters', async () => {
    const name = `mcp__${'server'.repeat(12)}__list.users`;
    const tools = [tool(name, { properties: { $filter: { type: 'string' } }, required: ['$filter'] })];
    const [sent] = (await write('anthropic', { tools })).body.tools;
    const input = { [sent.input_schema.required[0]]: 'x' };
    const body = sse(
      anthropic.start,
      ...anthropic.call(0, 'a', sent.name, JSON.stringify(input)),
      ...anthropic.end('tool_use'),
    );
    const parts = await read('anthropic', body, { tools });
    expect(parts[0]).toMatchObject({ name, input: '{"$filter":"x"}' });
    const { messages } = (await write('anthropic', { tools, prompt: keptOf(parts) })).body;
    expect(messages[1].content).toMatchObject([{ name: sent.name, input }]);
  });

  test('of the tool that stands for structured output is text, and one of a real tool of that name is not', async () => {
    const terms = {
      model: 'glm-5',
      tools: [tool('json')],
      responseFormat: { type: 'json', schema: { type: 'object' } },
    };
    const [real, standIn] = (await write('anthropic', terms)).body.tools;
    const replyOf = ({ name }) =>
      read(
        'anthropic',
        sse(anthropic.start, ...anthropic.call(0, 'a', name, '{"n":1}'), ...anthropic.end('tool_use')),
        terms,
      );
    expect(await replyOf(standIn)).toMatchObject([{ type: 'text', text: '{"n":1}' }, { reason: 'end' }]);
    expect(await replyOf(real)).toMatchObject([{ type: 'call', name: 'json' }, { reason: 'calls' }]);
  });
});

test.each([
  [
    'anthropic',
    'stream',
    sse(
      anthropic.start,
      ...anthropic.block(0, { type: 'hologram' }, { type: 'input_json_delta', partial_json: '{' }),
      { type: 'new_event' },
      ...anthropic.text(1, 'Hi.'),
      ...anthropic.end('end_turn'),
    ),
  ],
  [
    'anthropic',
    'body',
    JSON.stringify({
      ...WHOLES.anthropic,
      stop_reason: 'end_turn',
      content: [{ type: 'hologram' }, { type: 'text', text: 'Hi.' }],
    }),
  ],
  [
    'openai',
    'stream',
    sse(
      responses.added(0, { type: 'hologram' }),
      responses.done(0, { type: 'hologram' }),
      { type: 'response.new' },
      responses.done(1, responses.message('Hi.')),
      responses.end(),
    ),
  ],
  [
    'openai',
    'body',
    JSON.stringify({ ...WHOLES.openai, output: [{ type: 'hologram' }, responses.message('Hi.')] }),
  ],
  [
    'openai-chat',
    'stream',
    sse(chat.delta({ content: [{ type: 'hologram' }, { type: 'text', text: 'Hi.' }] }), ...chat.end('stop')),
  ],
  ['gemini', 'list', JSON.stringify([gemini.parts({ hologram: {} }), gemini.end('STOP', { text: 'Hi.' })])],
])('an unknown block in a %s %s gives one notice, and the rest goes on', async (api, _, body) => {
  expect(await read(api, body)).toMatchObject([
    { type: 'text', text: 'Hi.' },
    { type: 'notice', text: expect.stringContaining('"hologram"') },
    { type: 'finish', reason: 'end' },
  ]);
});

test('an item that Responses has only in its last event is given, and none twice', async () => {
  const output = [responses.message('Hi.'), responses.call(0, '{}'), responses.call(1, '{"a":1}')];
  const events = output.flatMap((item, at) => [responses.added(at, item), responses.done(at, item)]);
  const end = responses.end();
  for (const count of [0, 2, 6]) {
    const body = sse(...events.slice(0, count), { ...end, response: { ...end.response, output } });
    expect(await read('openai', body)).toMatchObject([
      { type: 'text', text: 'Hi.' },
      { type: 'call', input: '{}' },
      { type: 'call', input: '{"a":1}' },
      { type: 'finish', reason: 'calls' },
    ]);
  }
});

test.each([sse({}, {}, {}), '[{},{},{}]'])(
  'the reader pauses after each event of %j, though none yields a part',
  async (body) => {
    const pause = vi.fn();
    await read('openai-chat', body, { pause });
    expect(pause).toHaveBeenCalledTimes(3);
  },
);

test('two blocks of text stay apart', async () => {
  const body = sse(
    anthropic.start,
    ...anthropic.text(0, 'One.'),
    ...anthropic.text(1, 'Two.'),
    ...anthropic.end('end_turn'),
  );
  expect(ofType(await read('anthropic', body), 'text').map((part) => part.startsBlock)).toEqual([
    undefined,
    true,
  ]);
});

test('an endless reply ends in a fault', async () => {
  const piece = 'a'.repeat(2 ** 20);
  function* endless(start, next) {
    yield start;
    for (let at = 0; ; at++) yield next(at);
  }
  for (const [body, words] of [
    [endless('{"a":"', () => piece), /larger than 4 MiB/],
    [endless('data: ', () => piece), /larger than 4 MiB/],
    [endless('', () => sse(chat.delta({ content: piece }))), /larger than 4 MiB/],
    [endless('', () => sse(chat.delta({ reasoning_details: [{ data: piece }] }))), /larger than 4 MiB/],
    [sse(`{"choices":[${'{},'.repeat(100_000)}{}]}`), /more than 100000 JSON values/],
    [`[${'{},'.repeat(100_000)}{}]`, /more than 100000 JSON values/],
    [endless('', (at) => sse(chat.call(at, `call_${at}`, 'read', '{}'))), /more than 1000 tool calls/],
  ])
    expect((await read('openai-chat', body)).at(-1)).toMatchObject(faultOf('unavailable', words));
  const [{ fault }] = await read(
    'openai-chat',
    endless('', () => piece),
    { status: 502 },
  );
  expect([fault.status, fault.said.length]).toEqual([502, 1000]);
});

test('a count is read from the answer of each route', () => {
  expect([{ input_tokens: 7 }, { totalTokens: 7 }, { input_tokens: '7' }, null].map(readCount)).toEqual([
    7,
    7,
    undefined,
    undefined,
  ]);
});
