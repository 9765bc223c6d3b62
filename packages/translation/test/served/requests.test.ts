import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Call, RequestError, SERVED } from '../../src/served/index.ts';

type Api = keyof typeof SERVED;

const GEMINI_PATH = '/v1beta/models/m:streamGenerateContent?alt=sse';
const EMPTY = { anthropic: 'messages', openai: 'input', 'openai-chat': 'messages', gemini: 'contents' };
const read = (api: Api, request: object, path = GEMINI_PATH): Call =>
  SERVED[api].readCall({ model: 'm', [EMPTY[api]]: [], ...request }, path);

const text = (words: string) => ({ type: 'text', text: words });
const file = (mediaType: string) => ({ type: 'file', mediaType, data: { type: 'data', data: 'AAAA' } });
const schema = { type: 'object', properties: { path: { type: 'string' } } };
const PNG = 'data:image/png;base64,AAAA';
const PDF = 'data:application/pdf;base64,AAAA';
const source = (media_type: string) => ({ type: 'base64', media_type, data: 'AAAA' });

/** One conversation, as each API has it. */
const REQUESTS = {
  anthropic: {
    system: [text('x-anthropic-billing-header: cch=1'), text('Be brief')],
    tools: [{ name: 'read', description: 'Reads', input_schema: schema }],
    tool_choice: { type: 'tool', name: 'read' },
    output_config: { effort: 'low', format: { type: 'json_schema', schema } },
    max_tokens: 99,
    messages: [
      { role: 'user', content: [text('Look'), { type: 'document', source: source('application/pdf') }] },
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Hmm', signature: 'foreign' },
          { type: 'redacted_thinking', data: 'foreign' },
          { type: 'tool_use', id: 'a', name: 'read', input: { path: 'a' } },
          { type: 'tool_use', id: 'b', name: 'read', input: {} },
        ],
      },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'a', content: 'A' },
          {
            type: 'tool_result',
            tool_use_id: 'b',
            content: [text('B'), { type: 'image', source: source('image/png') }],
          },
          text('Go on'),
        ],
      },
    ],
  },
  openai: {
    instructions: 'Be brief',
    tools: [{ type: 'function', name: 'read', description: 'Reads', parameters: schema }],
    tool_choice: { type: 'function', name: 'read' },
    reasoning: { effort: 'low' },
    text: { format: { type: 'json_schema', schema } },
    max_output_tokens: 99,
    input: [
      {
        role: 'user',
        content: [
          { type: 'input_text', text: 'Look' },
          { type: 'input_file', file_data: PDF },
        ],
      },
      { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hmm' }], encrypted_content: 'foreign' },
      { type: 'function_call', call_id: 'a', name: 'read', arguments: '{"path":"a"}' },
      { type: 'function_call', call_id: 'b', name: 'read', arguments: '' },
      { type: 'function_call_output', call_id: 'a', output: 'A' },
      {
        type: 'function_call_output',
        call_id: 'b',
        output: [
          { type: 'input_text', text: 'B' },
          { type: 'input_image', image_url: PNG },
        ],
      },
      { type: 'agent_message', content: [{ type: 'encrypted_content', encrypted_content: 'Go on' }] },
    ],
  },
  'openai-chat': {
    tools: [{ type: 'function', function: { name: 'read', description: 'Reads', parameters: schema } }],
    tool_choice: { type: 'function', function: { name: 'read' } },
    reasoning_effort: 'low',
    response_format: { type: 'json_schema', json_schema: { schema } },
    max_completion_tokens: 99,
    messages: [
      { role: 'developer', content: 'Be brief' },
      { role: 'user', content: [text('Look'), { type: 'file', file: { file_data: PDF } }] },
      {
        role: 'assistant',
        content: null,
        reasoning_content: 'Hmm',
        reasoning_details: [{ type: 'reasoning.encrypted', id: 'a', data: 'foreign' }],
        tool_calls: [
          { id: 'a', type: 'function', function: { name: 'read', arguments: '{"path":"a"}' } },
          { id: 'b', type: 'function', function: { name: 'read', arguments: '{}' } },
        ],
      },
      { role: 'tool', tool_call_id: 'a', content: 'A' },
      {
        role: 'tool',
        tool_call_id: 'b',
        content: [text('B'), { type: 'image_url', image_url: { url: PNG } }],
      },
      { role: 'user', content: 'Go on' },
    ],
  },
  gemini: {
    system_instruction: { parts: [{ text: 'Be brief' }] },
    tools: [{ functionDeclarations: [{ name: 'read', description: 'Reads', parametersJsonSchema: schema }] }],
    toolConfig: { functionCallingConfig: { mode: 'ANY', allowedFunctionNames: ['read'] } },
    generationConfig: {
      thinkingConfig: { thinkingLevel: 'LOW' },
      responseJsonSchema: schema,
      maxOutputTokens: 99,
    },
    contents: [
      { parts: [{ text: 'Look' }, { inline_data: { mime_type: 'application/pdf', data: 'AAAA' } }] },
      { role: 'model', parts: [{ text: 'Hmm', thought: true }] },
      {
        role: 'model',
        parts: [
          { functionCall: { id: 'a', name: 'read', args: { path: 'a' } }, thoughtSignature: 'foreign' },
          { functionCall: { id: 'b', name: 'read' } },
        ],
      },
      {
        role: 'user',
        parts: [
          { functionResponse: { id: 'a', name: 'read', response: { output: 'A' } } },
          { text: 'Go on' },
          {
            functionResponse: {
              id: 'b',
              name: 'read',
              response: { output: 'B' },
              parts: [{ inlineData: { mimeType: 'image/png', data: 'AAAA' } }],
            },
          },
        ],
      },
    ],
  },
};
const APIS = Object.keys(REQUESTS) as Api[];

test.for(APIS)('a conversation in %s becomes the same call', (api) => {
  const of = (toolCallId: string) => ({ toolCallId, toolName: 'read' });
  expect(read(api, REQUESTS[api])).toEqual({
    model: 'm',
    isStreamed: api === 'gemini',
    isCount: false,
    maxOutputTokens: 99,
    reasoning: 'low',
    responseFormat: { type: 'json', schema },
    tools: [{ type: 'function', name: 'read', description: 'Reads', inputSchema: schema }],
    toolChoice: { type: 'tool', toolName: 'read' },
    omitted: [],
    prompt: [
      { role: 'system', content: 'Be brief' },
      { role: 'user', content: [text('Look'), file('application/pdf')] },
      {
        role: 'assistant',
        content: [
          { type: 'reasoning', text: 'Hmm' },
          { type: 'tool-call', ...of('a'), input: { path: 'a' } },
          { type: 'tool-call', ...of('b'), input: {} },
        ],
      },
      {
        role: 'tool',
        content: [
          { type: 'tool-result', ...of('a'), output: { type: 'text', value: 'A' } },
          {
            type: 'tool-result',
            ...of('b'),
            output: { type: 'content', value: [text('B'), file('image/png')] },
          },
        ],
      },
      { role: 'user', content: [text('Go on')] },
    ],
  });
});

const thinkingConfig = (config: object) => ({ generationConfig: { thinkingConfig: config } });

test.for<[Api, object, Call['reasoning']]>([
  ['anthropic', {}, undefined],
  ['anthropic', { thinking: { type: 'adaptive' } }, 'high'],
  ['anthropic', { thinking: { type: 'enabled', budget_tokens: 1024 } }, 'low'],
  ['anthropic', { thinking: { type: 'disabled' }, output_config: { effort: 'max' } }, 'none'],
  ['anthropic', { messages: [{ role: 'system', output_config: { effort: 'max' } }] }, 'max'],
  [
    'openai',
    {
      input: [{ type: 'configuration_update', reasoning: { effort: 'xhigh' } }],
      reasoning: { effort: 'low' },
    },
    'xhigh',
  ],
  ['openai-chat', { reasoning: { max_tokens: 32_000 } }, 'high'],
  ['openai-chat', { thinking: { type: 'enabled' } }, 'medium'],
  ['openai-chat', { enable_thinking: false }, 'none'],
  ['openai-chat', { chat_template_kwargs: { enable_thinking: false } }, 'none'],
  ['gemini', thinkingConfig({ thinkingBudget: 8192 }), 'medium'],
  ['gemini', thinkingConfig({ thinkingBudget: 0 }), 'none'],
  ['gemini', thinkingConfig({ thinkingBudget: -1 }), undefined],
  ['gemini', thinkingConfig({ includeThoughts: true }), 'medium'],
])('%s with %j reasons at %s', ([api, request, level]) => {
  expect(read(api, request).reasoning).toBe(level);
});

const fromUser = (part: object) => [{ role: 'user', content: [part] }];

test.for<[Api, object, string[]]>([
  [
    'anthropic',
    {
      tools: [{ type: 'web_search_20250305', name: 'web_search' }],
      tool_choice: { type: 'tool', name: 'web_search' },
    },
    ['the tool web_search', 'the choice of the tool web_search'],
  ],
  ['anthropic', { messages: fromUser({ type: 'hologram' }) }, ['a block of the type hologram']],
  ['anthropic', { mcp_servers: [{}] }, ['the setting mcp_servers']],
  ['anthropic', { context_management: { edits: [{ type: 'compact' }] } }, ['the context edit compact']],
  ['openai', { tools: [{ type: 'web_search' }] }, ['the tool web_search']],
  ['openai', { input: [{ type: 'hologram' }] }, ['an item of the type hologram']],
  ['openai', { input: [{ type: 'compaction' }] }, ['a summary of the earlier history that OpenAI encrypted']],
  ['openai', { input: fromUser({ type: 'input_file', file_id: 'f' }) }, ['a file that the vendor stores']],
  ['openai', { reasoning: { effort: 'heroic' } }, ['the reasoning effort heroic']],
  ['openai-chat', { web_search_options: {}, logprobs: false }, ['the setting web_search_options']],
  ['openai-chat', { n: 2 }, ['every choice but the first']],
  ['gemini', { tools: [{ google_search: {} }] }, ['the tool googleSearch']],
  ['gemini', { contents: [{ parts: [{ executableCode: {} }] }] }, ['a part of the type executableCode']],
])('%s names what it cannot carry of %j', ([api, request, omitted]) => {
  expect(read(api, request).omitted).toEqual(omitted);
});

test.for<[Api, object, string]>([
  ['anthropic', { messages: null }, 'messages is required'],
  [
    'anthropic',
    { messages: fromUser({ type: 'image', source: {} }) },
    'messages[0].content[0].source.type is required',
  ],
  ['anthropic', { max_tokens: '9' }, 'max_tokens must be a number'],
  ['openai', { previous_response_id: 'r' }, 'previous_response_id cannot be used'],
  ['openai', { input: [{ type: 'item_reference', id: 'r' }] }, 'input[0].id cannot be used'],
  [
    'openai',
    { input: fromUser({ type: 'input_image', image_url: 'cat' }) },
    'content[0].image_url must be a URL',
  ],
  ['openai-chat', { messages: [{ role: 'narrator' }] }, 'messages[0].role must be user'],
  ['gemini', { contents: [{ parts: ['Hi'] }] }, 'contents[0].parts[0] must be an object'],
])('%s refuses %j by its field', ([api, request, message]) => {
  expect(() => read(api, request)).toThrow(message);
});

test.for(APIS)('%s answers any wrong value with a RequestError at worst', (api) => {
  let count = 0;
  JSON.stringify(REQUESTS[api], (_, value) => ++count && value);
  const property = fc.property(fc.nat(count - 1), fc.jsonValue({ maxDepth: 1 }), (place, wrong) => {
    let at = 0;
    const json = JSON.stringify({ model: 'm', ...REQUESTS[api] }, (_, value) =>
      at++ === place ? wrong : value,
    );
    try {
      SERVED[api].readCall(JSON.parse(json), GEMINI_PATH);
    } catch (error) {
      expect(error).toBeInstanceOf(RequestError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.for<[Api, string, object]>([
  ['anthropic', '/v1/messages/count_tokens?beta=true', {}],
  ['openai', '/v1/responses/input_tokens', {}],
  ['gemini', '/v1beta/models/m:countTokens', { generateContentRequest: { contents: [] } }],
])('%s counts at %s', ([api, path, request]) => {
  expect(read(api, request, path)).toMatchObject({ isCount: true, isStreamed: false, model: 'm' });
});

describe('Anthropic Messages', () => {
  test('cache marks stay where they were, and the cache key does not give the account away', () => {
    const cache_control = { type: 'ephemeral', ttl: '1h' };
    const marked = { providerOptions: { anthropic: { cacheControl: cache_control } } };
    const call = read('anthropic', {
      metadata: { user_id: 'account' },
      system: [{ ...text('Be brief'), cache_control }],
      tools: [{ name: 'read', cache_control }],
      messages: [
        ...fromUser({ type: 'tool_result', tool_use_id: 'a', is_error: true, content: 'No', cache_control }),
        { role: 'user', content: 'Go on' },
      ],
      cache_control,
    });
    const result = { ...marked, output: { type: 'error-text', value: 'No' } };
    expect(call).toMatchObject({ tools: [marked], prompt: [marked, { content: [result] }, marked] });
    expect(call.cacheKey).toMatch(/^[0-9a-f]{64}$/);
  });

  test('a system message keeps its place until it is cleared, and may change the tools', () => {
    const addition = {
      type: 'tool_addition',
      tool: { type: 'tool_definition', definition: { name: 'new' } },
    };
    const removal = { type: 'tool_removal', tool: { type: 'tool_reference', name: 'old' } };
    const { prompt, tools } = read('anthropic', {
      tools: [{ name: 'old' }],
      messages: [
        { role: 'system', content: 'Gone', clear_at: 'next_user_message' },
        { role: 'user', content: 'Go' },
        { role: 'system', content: [text('Kept'), addition, removal] },
      ],
    });
    expect(prompt).toMatchObject([{ role: 'user' }, { role: 'system', content: 'Kept' }]);
    expect(tools).toMatchObject([{ name: 'new' }]);
  });
});

describe('OpenAI Responses', () => {
  const inSpace = (name: string, ...tools: object[]) => ({ type: 'namespace', name, tools });

  test('items declare tools, a grammar is shown to the model, and no two tools share a name', () => {
    const format = { type: 'grammar', syntax: 'lark', definition: 'start: SOURCE' };
    const { tools, prompt } = read('openai', {
      tools: [{ type: 'function', name: 'a__b' }],
      input: [
        { type: 'additional_tools', tools: [inSpace('functions', { type: 'custom', name: 'exec', format })] },
        { type: 'tool_search_call', call_id: 's', arguments: {} },
        { type: 'tool_search_output', call_id: 's', tools: [inSpace('a', { type: 'function', name: 'b' })] },
        { type: 'function_call', call_id: 'c', namespace: 'a', name: 'b', arguments: '{"cut' },
      ],
    });
    expect(tools.map(({ name }) => name)).toEqual(['a__b', 'exec', 'a__b_2']);
    expect(tools[1].inputSchema.properties.input.description).toContain('lark grammar:\nstart: SOURCE');
    expect(prompt.slice(1)).toMatchObject([
      { content: [{ toolName: 'tool_search', output: { value: expect.stringContaining('a__b_2') } }] },
      { content: [{ toolName: 'a__b_2', input: { malformed_arguments: '{"cut' } }] },
    ]);
  });

  test('what a tool says after its result becomes a message', () => {
    const output = (words: string) => ({ type: 'custom_tool_call_output', call_id: 'a', output: words });
    const call = { type: 'custom_tool_call', call_id: 'a', name: 'exec', input: '' };
    expect(
      read('openai', { input: [call, output('Started'), output('Done')] }).prompt.slice(1),
    ).toMatchObject([
      { role: 'tool', content: [{ output: { value: 'Started' } }] },
      { role: 'user', content: [text('More output of the call a:'), text('Done')] },
    ]);
  });

  test('a choice among some tools leaves only those', () => {
    const tools = ['a', 'b'].map((name) => ({ type: 'function', name }));
    const tool_choice = { type: 'allowed_tools', mode: 'required', tools: [tools[1]] };
    expect(read('openai', { tools, tool_choice })).toMatchObject({
      tools: [{ name: 'b' }],
      toolChoice: { type: 'required' },
    });
  });
});

describe('Gemini', () => {
  test('results with no ids find their calls by name and order', () => {
    const result = (name: string, response: object) => ({ functionResponse: { name, response } });
    const contents = [
      { role: 'model', parts: ['a', 'b', 'a'].map((name) => ({ functionCall: { name } })) },
      { parts: [result('b', { error: 'No' }), result('a', { sum: 1 }), result('a', { output: 'Two' })] },
    ];
    const [calls, results] = read('gemini', { contents }).prompt.map(({ content }) => content);
    expect(new Set(calls.map(({ toolCallId }) => toolCallId)).size).toBe(3);
    expect(results).toMatchObject([
      { toolCallId: calls[1].toolCallId, output: { type: 'error-text', value: 'No' } },
      { toolCallId: calls[0].toolCallId, output: { type: 'json', value: { sum: 1 } } },
      { toolCallId: calls[2].toolCallId, output: { type: 'text', value: 'Two' } },
    ]);
  });

  test('a schema in the style of OpenAPI becomes JSON Schema', () => {
    const parameters = {
      type: 'OBJECT',
      propertyOrdering: ['type'],
      required: ['type'],
      properties: {
        type: { type: 'INTEGER', format: 'enum', enum: ['1', '2'], nullable: true },
        file_names: { type: 'ARRAY', min_items: '1', items: { anyOf: [{ type: 'STRING' }] } },
      },
    };
    const { tools } = read('gemini', { tools: [{ functionDeclarations: [{ name: 'a', parameters }] }] });
    expect(tools[0].inputSchema).toEqual({
      type: 'object',
      required: ['type'],
      properties: {
        type: { type: ['integer', 'null'], enum: [1, 2, null] },
        file_names: { type: 'array', minItems: 1, items: { anyOf: [{ type: 'string' }] } },
      },
    });
  });

  test('a schema that nests without end is refused', () => {
    const responseSchema = Array.from({ length: 200 }).reduce((items) => ({ items }), {});
    expect(() => read('gemini', { generationConfig: { responseSchema } })).toThrow(
      'more than 100 schemas deep',
    );
  });
});

test('the chunks of a Gemini reply that a client kept apart are one text again', () => {
  const contents = ['Hel', 'lo', ' ', 'there.'].map((text) => ({ role: 'model', parts: [{ text }] }));
  const { prompt } = SERVED.gemini.readCall({ contents }, '/v1beta/models/m:generateContent');
  expect(prompt).toEqual([{ role: 'assistant', content: [{ type: 'text', text: 'Hello there.' }] }]);
});
