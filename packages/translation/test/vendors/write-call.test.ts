import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { RequestError } from '../../src/served/served-api.ts';
import {
  APIS,
  assistant,
  called,
  file,
  PNG,
  result,
  results,
  system,
  tool,
  user,
  write,
  writeUnchecked,
} from './support.ts';

const OPENAI = { baseUrl: 'https://api.openai.com/v1' };
const chatMessages = async (prompt, call) => (await write('openai-chat', { prompt, ...call })).body.messages;
const marksIn = (value, path = '') =>
  Object.entries(typeof value === 'object' && value ? value : {}).flatMap(([key, each]) =>
    key === 'cache_control' ? [path] : marksIn(each, `${path}/${key}`),
  );

describe.each(APIS)('%s', (api) => {
  test('takes any history, with all of its text, and a longer history begins with the same bytes', async () => {
    const id = fc.constantFrom('a', 'b', '', 'functions.read:0', 'c'.repeat(90));
    const text = fc.oneof(
      fc.constantFrom('', ' \n', 'half \ud83d'),
      fc.nat().map((n) => `text${n}.`),
    );
    const media = fc.constantFrom(file('image/png'), file('image/tiff'));
    const call = fc.tuple(
      id,
      fc.constantFrom('read', 'a b', '9'),
      fc.constantFrom({}, { $a: 1 }, 'free', null),
    );
    const output = fc.oneof(
      fc.tuple(text, fc.constantFrom('text', 'error-text', 'json')),
      media.map((each) => [[each], 'content']),
    );
    const some = (part, of) => fc.array(part, { maxLength: 3 }).map((parts) => of(...parts));
    const message = fc.oneof(
      text.map(system),
      some(fc.oneof(text, media), user),
      some(
        fc.oneof(
          text,
          call.map((args) => called(...args)),
          fc.constant({ type: 'reasoning', text: 'Hm.' }),
        ),
        assistant,
      ),
      some(
        fc.tuple(id, output).map(([each, given]) => result(each, ...given)),
        results,
      ),
    );
    const turnsOf = ({ body }) =>
      JSON.stringify(body.messages ?? body.input ?? body.contents, (key, value) =>
        key === 'cache_control' ? undefined : value,
      );
    await fc.assert(
      fc.asyncProperty(fc.array(message, { maxLength: 8 }), async (history) => {
        const prompt = [...history, user('Last.')];
        const request = await write(api, { prompt });
        for (const said of JSON.stringify(history).match(/text\d+\./g) ?? [])
          expect(JSON.stringify(request)).toContain(said);
        const longer = await write(api, { prompt: [...prompt, assistant('More.')] });
        expect(turnsOf(longer).startsWith(turnsOf(request).slice(0, -1))).toBe(true);
      }),
      { seed: 20, numRuns: 25 },
    );
  });

  test('takes the names and schemas that other vendors take', async () => {
    const tools = [
      tool('a.b'),
      tool('a b', {}),
      tool('1st', {
        $schema: 'http://json-schema.org/draft-07/schema#',
        $ref: '#/$defs/Node',
        $defs: {
          Node: { type: 'object', properties: { next: { $ref: '#/$defs/Node', description: 'Next.' } } },
        },
      }),
      tool('x'.repeat(200), {
        anyOf: [{ properties: { a: { type: 'array' } } }, { $ref: '#' }],
        not: { required: ['b'] },
      }),
      tool(`${'x'.repeat(200)}y`, {
        type: 'object',
        propertyNames: false,
        properties: { 'filter[a]': { type: 'string', format: 'uri', required: true } },
      }),
    ].map((each) => ({ ...each, strict: true }));
    const { body } = await write(api, {
      tools,
      toolChoice: { type: 'tool', toolName: 'a b' },
      model: api === 'anthropic' ? 'claude-opus-4-8' : 'gpt-5.4',
    });
    const declared = (body.tools[0].functionDeclarations ?? body.tools).map((each) => each.function ?? each);
    expect(new Set(declared.map(({ name }) => name)).size).toBe(tools.length);
    expect(JSON.stringify(body.tool_choice ?? body.toolConfig)).toContain(declared[1].name);
    expect(JSON.stringify(body)).not.toMatch(/\$schema|"strict":true/);
  });

  test("takes each harness's settings", async () => {
    const settings = {
      temperature: 0.2,
      topP: 0.5,
      topK: 64,
      maxOutputTokens: 500_000,
      hasParallelCalls: false,
      stopSequences: ['\n', ...'abcdef'],
    };
    for (const reasoning of [undefined, 'none', 'max']) {
      for (const tools of [[], [tool('read')]]) {
        const { body } = await write(api, {
          ...settings,
          reasoning,
          tools,
          toolChoice: { type: 'required' },
        });
        expect(JSON.stringify(body)).not.toContain('500000');
      }
    }
  });

  test('is asked for structured output, with tools and without, by a schema or in words', async () => {
    const optional = { type: 'object', properties: { count: { type: 'integer', minimum: 1 } } };
    for (const schema of [optional, { type: 'array', items: optional }, undefined]) {
      for (const tools of [[], [tool('read')]]) {
        const { body } = await write(api, {
          tools,
          responseFormat: { type: 'json', name: 'My result', schema },
        });
        expect(JSON.stringify(body)).toContain(schema ? 'count' : 'must be JSON');
      }
    }
  });

  test("uses no network, nothing of the server's environment and no console, and leaves the call as it was", async ({
    onTestFinished,
  }) => {
    for (const name of [
      'ANTHROPIC_API_KEY',
      'OPENAI_API_KEY',
      'GOOGLE_GENERATIVE_AI_API_KEY',
      'OPENAI_BASE_URL',
      'ANTHROPIC_BASE_URL',
    ])
      vi.stubEnv(name, 'of-the-server');
    const spies = [
      vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('No network.')),
      vi.spyOn(console, 'warn'),
      vi.spyOn(process, 'emitWarning'),
    ];
    onTestFinished(() => vi.restoreAllMocks());
    const linked = file('image/*', new URL('https://example.invalid/a.png'));
    const prompt = [
      system('S.'),
      user(linked),
      assistant(called('a')),
      results(result('a', [linked], 'content')),
    ];
    const before = JSON.stringify(prompt);
    const request = JSON.stringify(await write(api, { prompt, seed: 1, topK: 1 }));
    expect(request).toContain('https://example.invalid/a.png');
    expect(request).not.toMatch(/of-the-server|api-key|authorization/i);
    expect([spies.flatMap((spy) => spy.mock.calls), JSON.stringify(prompt)]).toEqual([[], before]);
  });
});

test('results follow their calls in order, a missing one is said to be missing, and a stray one is told as text', async () => {
  const messages = await chatMessages([
    system('One.'),
    system('Two.'),
    assistant(called('a')),
    assistant(called('b'), called('c')),
    user('Wait.'),
    system('Three.'),
    results(result('c', 'C'), result('a', ''), result('z', 'Z')),
  ]);
  expect(messages.map(({ role, tool_call_id, content }) => [tool_call_id ?? role, content])).toEqual([
    ['system', 'One.\n\nTwo.'],
    ['user', 'Continue.'],
    ['assistant', null],
    ['a', '(no output)'],
    ['b', 'The call was interrupted, and gave no result.'],
    ['c', 'C'],
    [
      'user',
      'Wait.\n\n<system-reminder>\nThree.\n</system-reminder>\n\nAn earlier tool call gave this result:\n\nZ',
    ],
  ]);
});

test('Mistral and Kimi get ids of their own form, and Mistral no user straight after a result', async () => {
  const prompt = [
    user('Go.'),
    assistant(called('toolu_01')),
    results(result('toolu_01', 'A')),
    user('More.'),
  ];
  const mistral = await chatMessages(prompt, { model: 'devstral-2' });
  expect(mistral.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant', 'user']);
  expect(mistral[2].tool_call_id).toMatch(/^[a-z0-9]{9}$/);
  expect((await chatMessages(prompt, { model: 'kimi-k2.5' }))[2].tool_call_id).toBe('functions.read:0');
});

test('an open model is forced to one tool by being offered no other, and Kimi is not forced or given a temperature', async () => {
  const call = { tools: [tool('a'), tool('b')], toolChoice: { type: 'tool', toolName: 'b' }, temperature: 0 };
  const tools = [{ function: { name: 'b' } }];
  expect((await write('openai-chat', call)).body).toMatchObject({
    tools,
    tool_choice: 'required',
    temperature: 0,
  });
  const { body, omitted } = await write('openai-chat', { ...call, model: 'kimi-k2.5' });
  expect([body.tools, body.tool_choice, body.temperature]).toMatchObject([tools, undefined, undefined]);
  expect(omitted).toEqual(['the forced choice of a tool']);
});

describe('a file', () => {
  const prompt = [
    user('Go.'),
    assistant(called('a'), called('b')),
    results(result('a', [file('image/png')], 'content'), result('b', 'B')),
  ];

  test('in a result follows all results on Chat Completions and older Gemini, and stays in it elsewhere', async () => {
    expect((await chatMessages(prompt)).slice(2)).toMatchObject([
      { role: 'tool', content: '[A file follows in the next message.]' },
      { role: 'tool', content: 'B' },
      { role: 'user', content: [{ type: 'text' }, { image_url: { url: `data:image/png;base64,${PNG}` } }] },
    ]);
    expect(
      (await write('gemini', { prompt, model: 'gemini-2.5-pro' })).body.contents[3].parts[1].inlineData.data,
    ).toBe(PNG);
    expect(
      (await write('gemini', { prompt })).body.contents[2].parts[0].functionResponse.parts[0].inlineData.data,
    ).toBe(PNG);
    expect((await write('anthropic', { prompt })).body.messages[2].content[0].content[0].source.data).toBe(
      PNG,
    );
    expect((await write('openai', { prompt })).body.input[3].output[0].image_url).toContain(PNG);
  });

  test.each([
    ['deepseek-v4-pro', true],
    ['openai/gpt-oss-120b', true],
    ['Qwen3-Coder-30B', true],
    ['deepseek-v4-flash-vision', false],
    ['qwen3-vl', false],
  ])('that is an image becomes a note for %s: %s', async (model, isNote) => {
    const { body, omitted } = await write('openai-chat', { prompt, model });
    expect(JSON.stringify(body).includes(PNG)).toBe(!isNote);
    expect(omitted).toEqual(isNote ? ['a file of type image/png'] : []);
  });

  test('that is an image of more than 5 MiB becomes a note for Claude', async () => {
    const large = file('image/png', PNG.slice(0, 64).padEnd(5 * 2 ** 20 + 4, 'A'));
    const { body, omitted } = await write('anthropic', { prompt: [user(large)] });
    expect(body.messages[0].content).toMatchObject([{ text: expect.stringContaining('too large') }]);
    expect(omitted).toEqual(['an image that is too large for the model']);
  });

  test('that the vendor would refuse is named, and a text file is text', async () => {
    const files = user(file('application/pdf'), file('text/markdown', btoa('# Title')));
    const { body, omitted } = await write('openai-chat', {
      prompt: [files],
      omitted: ['the tool web_search'],
    });
    expect(body.messages[0].content).toMatch(/application\/pdf was left out.*\n\n# Title$/);
    expect(omitted).toEqual(['the tool web_search', 'a file of type application/pdf']);
    expect((await write('openai-chat', { prompt: [files] }, OPENAI)).omitted).toEqual([]);
  });
});

describe('the schema of a tool', () => {
  const sent = async (schema, target) =>
    (await write('openai-chat', { tools: [tool('a', schema)] }, target)).body.tools[0].function.parameters;

  test('becomes one object if it is a union, and requires what every branch does', async () => {
    const branch = (kind, name) => ({
      properties: { kind: { const: kind }, [name]: { type: 'string' } },
      required: ['kind', name],
    });
    expect(await sent({ oneOf: [branch('file', 'path'), branch('web', 'url')] })).toEqual({
      type: 'object',
      description: 'Give one of these sets: kind, path; kind, url.',
      properties: {
        kind: { anyOf: [{ const: 'file' }, { const: 'web' }] },
        path: { type: 'string' },
        url: { type: 'string' },
      },
      required: ['kind'],
    });
  });

  test.each([
    ['propertyNames', 'anthropic'],
    ['pattern', 'openai-chat'],
    ['format', 'gemini'],
  ])('is quoted only once where %s is nested', async (key, api) => {
    const nested = Array.from({ length: 12 }).reduce((inner) => ({ [key]: inner }), 'a');
    const { body } = await writeUnchecked(api, { tools: [tool('a', nested)] });
    expect(JSON.stringify(body.tools).length).toBeLessThan(500);
  });

  test('does not grow with the branches that share a schema, and is refused behind too many unions', async () => {
    const branch = (_, at) => ({ $ref: '#/$defs/shared', required: [`own${at}`] });
    const wide = { anyOf: Array.from({ length: 17 }, branch), $defs: { shared: { required: ['a'] } } };
    expect((await sent(wide)).description).toBeUndefined();
    const deep = Array.from({ length: 17 }).reduce((inner) => ({ allOf: [inner] }), {});
    await expect(sent(deep)).rejects.toThrow('more than 16 references or unions');
  });

  test('loses what llama.cpp cannot compile, except at the vendor, and keeps properties and values of those names', async () => {
    const properties = {
      pattern: { type: 'string', pattern: '\\d', maxLength: 5000 },
      $id: { default: { pattern: 1 } },
    };
    expect((await sent({ properties })).properties).toEqual({
      pattern: { type: 'string', description: '(pattern: \\d, maxLength: 5000)' },
      $id: { default: { pattern: 1 } },
    });
    expect((await sent({ properties }, OPENAI)).properties).toEqual(properties);
  });

  test('loses a reference to nowhere, and the forms of older drafts', async () => {
    const properties = {
      a: { $ref: 'other.json' },
      b: { type: 'array', items: [{ type: 'string' }] },
      c: { exclusiveMinimum: true },
    };
    expect((await sent({ properties })).properties).toEqual({
      a: {},
      b: { type: 'array', items: { anyOf: [{ type: 'string' }] } },
      c: { description: '(exclusiveMinimum: true)' },
    });
  });

  test('keeps no reference into a union that is gone', async () => {
    const anyOf = [{ properties: { a: { type: 'string' }, b: { $ref: '#/anyOf/0/properties/a' } } }];
    expect((await sent({ anyOf })).properties).toEqual({ a: { type: 'string' }, b: {} });
  });

  test('that is too deep to follow is a clear error', async () => {
    let schema = {};
    for (let depth = 0; depth < 50_000; depth++) schema = { items: schema };
    await expect(sent(schema)).rejects.toThrow(RequestError);
  });
});

test('OpenAI is strict about an answer only if its schema allows that, and an open model with tools is asked in words', async () => {
  const schema = {
    type: 'object',
    properties: { n: { type: 'integer' } },
    required: ['n'],
    additionalProperties: false,
  };
  const formatOf = async (given, target) =>
    (await write('openai-chat', { responseFormat: { type: 'json', schema: given } }, target)).body
      .response_format?.json_schema;
  expect(await formatOf(schema, OPENAI)).toMatchObject({ schema, strict: true });
  expect(await formatOf({ ...schema, required: [] }, OPENAI)).toMatchObject({ strict: false });
  expect(await formatOf(schema)).toBeUndefined();
});

test.each([
  ['anthropic', 'claude-sonnet-5-6', undefined, {}, { max_tokens: 32_000 }],
  ['anthropic', 'claude-haiku-4-5', 128_000, {}, { max_tokens: 64_000 }],
  ['openai', 'gpt-4o', 32_000, {}, { max_output_tokens: 16_384 }],
  ['openai', 'gpt-5.4', 1, {}, { max_output_tokens: 16 }],
  ['openai-chat', 'gpt-5.4', 32_000, {}, { max_completion_tokens: 32_000 }],
  ['openai-chat', 'qwen3', 512, {}, { max_tokens: 512 }],
  ['openai-chat', 'qwen3', 32_000, {}, {}],
  ['openai-chat', 'qwen3', 32_000, { maxOutputTokens: 20_000 }, { max_tokens: 20_000 }],
])(
  '%s asks %s for no more output than it can give, of %s',
  async (api, model, maxOutputTokens, target, sent) => {
    const { body } = await write(api, { model, maxOutputTokens }, target);
    expect(Object.fromEntries(Object.entries(body).filter(([key]) => key.startsWith('max_')))).toEqual(sent);
  },
);

test("Claude's budget for thinking leaves room for an answer", async () => {
  const { body } = await write(
    'anthropic',
    { model: 'claude-haiku-4-5', reasoning: 'max' },
    { maxOutputTokens: 10_000 },
  );
  expect([body.max_tokens, body.thinking.budget_tokens]).toEqual([10_000, 8000]);
});

test('a setting that changes the reply is named when it is left out', async () => {
  expect((await write('openai', { stopSequences: ['END'], topK: 1 })).omitted).toEqual([
    'the stop sequences',
  ]);
  const forced = await write('anthropic', { model: 'claude-opus-5-5', toolChoice: { type: 'required' } });
  expect(forced.omitted).toEqual(['the forced choice of a tool']);
});

describe('the cache', () => {
  const prompt = [
    system('S.'),
    user('Go.'),
    assistant(called('a')),
    results(result('a', 'A')),
    assistant(called('b')),
    results(result('b', 'B')),
  ];

  test('of Claude is marked after the system text, where the last call ended, and at the end', async () => {
    expect(marksIn((await write('anthropic', { prompt })).body)).toEqual([
      '/system/0',
      '/messages/2/content/0',
      '/messages/4/content/0',
    ]);
    expect(marksIn((await write('anthropic', {})).body)).toContain('/tools/0');
  });

  test("of Claude has only the harness's marks if it set any", async () => {
    const cacheControl = { type: 'ephemeral', ttl: '1h' };
    const marked = prompt.with(1, { ...prompt[1], providerOptions: { anthropic: { cacheControl } } });
    const { body } = await write('anthropic', { prompt: marked });
    expect([marksIn(body), body.messages[0].content[0].cache_control]).toEqual([
      ['/messages/0/content/0'],
      cacheControl,
    ]);
  });

  test('of OpenAI has one key for a conversation, which other servers of Chat Completions do not get', async () => {
    const keyOf = async (...args) => (await write(...args)).body.prompt_cache_key;
    const key = await keyOf('openai', { prompt });
    expect(await keyOf('openai-chat', { prompt: prompt.slice(0, 2) }, OPENAI)).toBe(key);
    expect(await keyOf('openai', { prompt }, { cacheKey: 'other' })).not.toBe(key);
    expect(await keyOf('openai-chat', { prompt })).toBeUndefined();
  });
});

test.each([
  ['anthropic', '/v1/messages', '/v1/messages/count_tokens', ['model', 'messages', 'tools']],
  ['openai', '/responses', '/responses/input_tokens', ['model', 'input', 'tools']],
  [
    'gemini',
    '/v1beta/models/gemini-3.8-flash:generateContent',
    '/v1beta/models/gemini-3.8-flash:countTokens',
    ['generateContentRequest'],
  ],
])('%s has a route for a whole reply, and one for a count', async (api, path, countPath, fields) => {
  const whole = await write(api, { isStreamed: false });
  expect([whole.path, whole.body.stream]).toEqual([path, undefined]);
  const count = await writeUnchecked(api, { isStreamed: false, isCount: true });
  expect([count.path, Object.keys(count.body)]).toEqual([countPath, fields]);
});

test("the name of a model cannot change Gemini's route", async () => {
  expect((await write('gemini', { model: '../files?a' })).path).toBe(
    '/v1beta/models/..%2Ffiles%3Fa:streamGenerateContent?alt=sse',
  );
});
