import { type ModelFault, readFault } from '@harness-runtime/formats/internal';
import { describe, expect, test } from 'vitest';
import { type Call, type ReplyPart, SERVED } from '../../src/served/index.ts';
import { APIS, type Api, clientsOn, HEAR, PATHS, piecesOf, responseOf } from './clients.ts';

const usage = {
  inputTokens: 100,
  outputTokens: 20,
  cacheReadTokens: 30,
  cacheWriteTokens: 5,
  reasoningTokens: 7,
};
const finish: ReplyPart = { type: 'finish', reason: 'end', usage };
const PARTS: ReplyPart[] = [
  { type: 'progress' },
  { type: 'reasoning', text: 'Let me ' },
  { type: 'progress' },
  { type: 'reasoning', text: 'see' },
  { type: 'reasoning-end', signature: 'HRT1aaaa' },
  { type: 'reasoning-end', signature: 'HRT1bbbb' },
  { type: 'text', text: 'One\u2028' },
  { type: 'progress' },
  { type: 'text', text: 'two' },
  { type: 'notice', text: 'Not for the harness.' },
  { type: 'call', id: 'call_1', name: 'run', input: '{"command":"ls"}', signature: 'HRT1cccc' },
  { type: 'call', id: 'call_2', name: 'wait', input: '{}' },
  finish,
];
const STOPS: Record<Api, string[]> = {
  anthropic: ['end_turn', 'tool_use', 'max_tokens', 'refusal'],
  openai: ['completed', 'completed', 'max_output_tokens', 'content_filter'],
  'openai-chat': ['stop', 'tool_calls', 'length', 'content_filter'],
  gemini: ['STOP', 'STOP', 'MAX_TOKENS', 'SAFETY'],
};

function signaturesIn({ prompt }: Call): string[] {
  return prompt[1].content.flatMap(({ type, toolCallId, providerOptions }) =>
    providerOptions ? `${toolCallId ?? type} ${providerOptions.translation.signature}` : [],
  );
}

describe.each([true, false])('streamed: %s', (isStreamed) => {
  const hear = (api: Api, parts: ReplyPart[], tools: Call['tools'] = []) =>
    HEAR[api](responseOf(piecesOf(api, parts, { model: 'm', isStreamed, tools }), isStreamed), isStreamed);

  test.for(APIS)("the vendor's client reads a reply in %s, and its signatures come back", async (api) => {
    const { next, ...heard } = await hear(api, PARTS);
    expect(heard).toEqual({
      text: 'One\u2028two',
      calls: [
        { id: 'call_1', name: 'run', input: { command: 'ls' } },
        { id: 'call_2', name: 'wait', input: {} },
      ],
      stop: STOPS[api][1],
      usage: { inputTokens: 100, outputTokens: 20, cacheReadTokens: 30 },
    });
    expect(signaturesIn(SERVED[api].readCall(next, PATHS[api]))).toEqual([
      'reasoning HRT1aaaa',
      'reasoning HRT1bbbb',
      'call_1 HRT1cccc',
    ]);
  });

  test.for(APIS)('%s has a word for each reason to stop, also after no output', async (api) => {
    const reasons = ['end', 'calls', 'length', 'refusal'] as const;
    const heard = await Promise.all(reasons.map((reason) => hear(api, [{ ...finish, reason }])));
    // With no call, there is nothing for the harness to run.
    expect(heard.map(({ stop }) => stop)).toEqual(STOPS[api].with(1, STOPS[api][0]));
  });

  test.for(['reasoning_details', 'extra_content'])(
    'a harness of Chat Completions may drop %s',
    async (field) => {
      const { next } = await hear('openai-chat', PARTS);
      const kept = JSON.parse(JSON.stringify(next, (key, value) => (key === field ? undefined : value)));
      expect(signaturesIn(SERVED['openai-chat'].readCall(kept, ''))).toHaveLength(3);
    },
  );

  test('each kind of tool of Responses is called as it was declared, and read back as it was called', async () => {
    const tools = [
      { type: 'namespace', name: 'mcp__sums', tools: [{ type: 'function', name: 'add' }] },
      { type: 'custom', name: 'apply_patch' },
      { type: 'local_shell' },
      { type: 'tool_search', execution: 'client' },
    ];
    const inputs = {
      mcp__sums__add: { a: 1 },
      apply_patch: { input: '*** Begin Patch\n' },
      local_shell: { command: ['ls'] },
      tool_search: { query: 'sums' },
      undeclared: {},
    };
    const calls = Object.entries(inputs).map(
      ([name, input]): ReplyPart => ({
        type: 'call',
        id: `call_${name}`,
        name,
        input: JSON.stringify(input),
      }),
    );
    const read = (request: object): Call => SERVED.openai.readCall({ ...request, tools }, '');
    const { next } = await hear('openai', [...calls, finish], read({ model: 'm', input: '' }).tools);
    expect(next.input.slice(1)).toMatchObject([
      { type: 'function_call', namespace: 'mcp__sums', name: 'add', arguments: '{"a":1}' },
      { type: 'custom_tool_call', name: 'apply_patch', input: '*** Begin Patch\n' },
      { type: 'local_shell_call', action: { type: 'exec', command: ['ls'] } },
      { type: 'tool_search_call', execution: 'client', arguments: { query: 'sums' } },
      { type: 'function_call', name: 'undeclared' },
    ]);
    const again = read(next).prompt[1].content.map(({ toolName, input }) => [toolName, input]);
    expect(Object.fromEntries(again)).toEqual(inputs);
  });
});

test("the vendors' clients read a count", async () => {
  const counted = (api: Api) => clientsOn(Response.json(SERVED[api].writeCount(42)));
  const anthropic = await counted('anthropic').anthropic().messages.countTokens({ model: 'm', messages: [] });
  const openai = await counted('openai').openai().responses.inputTokens.count({ model: 'm' });
  const google = await counted('gemini').google().models.countTokens({ model: 'm', contents: 'Go' });
  expect([anthropic.input_tokens, openai.input_tokens, google.totalTokens]).toEqual([42, 42, 42]);
});

test('Gemini gets a long thought in paragraphs', () => {
  const paragraph = `${'word '.repeat(50)}\n\n`;
  const write = SERVED.gemini.streamWriter({ model: 'm', isStreamed: true, tools: [] });
  const thoughts = (part: ReplyPart) =>
    write(part).map(({ data }) => data.candidates[0].content.parts[0].text);
  expect(thoughts({ type: 'reasoning', text: '**Plan**\n\n' })).toEqual([]);
  expect(thoughts({ type: 'reasoning', text: `${paragraph}Then` })).toEqual([`**Plan**\n\n${paragraph}`]);
  expect(thoughts({ type: 'reasoning-end' })).toEqual(['Then']);
});

describe('faults', () => {
  const failure = (api: Api, fault: ModelFault) => {
    const { body, ...init } = SERVED[api].writeFault(fault);
    return HEAR[api](Response.json(body, init), false).catch((error) => error);
  };

  test.for<[ModelFault, number[]]>([
    [{ kind: 'auth', status: 403 }, [401, 401, 401, 400]],
    [{ kind: 'no-credit', status: 402 }, [400, 429, 429, 429]],
    [{ kind: 'rate-limit', retryAfterMs: 1500 }, [429, 429, 429, 429]],
    [{ kind: 'unavailable', status: 529 }, [529, 503, 503, 503]],
    [{ kind: 'unavailable', status: 408 }, [500, 500, 500, 500]],
    [{ kind: 'window', status: 413 }, [400, 400, 400, 400]],
    [{ kind: 'rejected', status: 500 }, [400, 400, 400, 400]],
    [{ kind: 'rejected', status: 404 }, [404, 404, 404, 404]],
  ])("%j keeps its meaning and the endpoint's words", async ([fault, statuses]) => {
    const said = 'Its own words';
    const errors = await Promise.all(APIS.map((api) => failure(api, { ...fault, said })));
    expect(errors.map(({ status }) => status)).toEqual(statuses);
    for (const { message } of errors) expect(message).toContain(said);
    for (const api of APIS) {
      const { status, headers, body } = SERVED[api].writeFault({ ...fault, said });
      const { kind, retryAfterMs } = fault;
      expect(readFault(status, JSON.stringify(body), headers)).toEqual({ kind, retryAfterMs });
    }
  });

  test.for([
    'prompt is too long: 9000 tokens > 8192 maximum',
    "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens (8000 in the messages).",
    'The input token count (9000) exceeds the maximum number of tokens allowed (8192).',
    'request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it',
  ])('Claude Code learns by how much the window is exceeded from: %s', (said) => {
    const { body } = SERVED.anthropic.writeFault({ kind: 'window', said });
    expect(body.error.message).toBe('prompt is too long: 9000 tokens > 8192 maximum');
  });

  test.for(APIS)('a fault after text and a call fails the client of %s', async (api) => {
    const parts = PARTS.with(-1, { type: 'fault', fault: { kind: 'unavailable', said: 'Overloaded' } });
    const pieces = piecesOf(api, parts, { model: 'm', isStreamed: true, tools: [] });
    await expect(HEAR[api](responseOf(pieces, true), true)).rejects.toThrow(/overloaded/i);
  });

  test("Google's client fails too when the fault shares a chunk with the text", async () => {
    const parts = PARTS.with(-1, { type: 'fault', fault: { kind: 'unavailable' } });
    const whole = piecesOf('gemini', parts, { model: 'm', isStreamed: true, tools: [] }).join('');
    expect(whole).not.toContain('functionCall');
    await expect(HEAR.gemini(responseOf([whole], true), true)).rejects.toThrow('Incomplete JSON');
  });

  test.for<[ModelFault, object]>([
    [{ kind: 'window' }, { code: 'context_length_exceeded' }],
    [{ kind: 'no-credit' }, { code: 'insufficient_quota' }],
    [{ kind: 'rejected' }, { code: 'invalid_prompt' }],
    [{ kind: 'empty' }, { code: 'server_error' }],
    [
      { kind: 'rate-limit', retryAfterMs: 1500 },
      { code: 'rate_limit_exceeded', message: expect.stringContaining('try again in 1.5s') },
    ],
  ])('Codex finds %j in a failed response', ([fault, error]) => {
    const events = SERVED.openai.streamWriter({ model: 'm', isStreamed: true, tools: [] })({
      type: 'fault',
      fault,
    });
    expect(events.at(-1)).toMatchObject({ event: 'response.failed', data: { response: { error } } });
    expect(SERVED.openai.failsInStream(fault)).toBe(fault.kind === 'window');
  });
});
