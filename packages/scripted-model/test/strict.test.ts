import { describe, expect, test } from 'vitest';
import { VENDORS } from '../src/strict/index.ts';
import { markedAsReasoned, sign } from '../src/strict/signatures.ts';
import { schemaWith } from './support.ts';

const [USE_ID, CALL_ID] = ['anthropic', 'openai'].map((api) => markedAsReasoned(api, `id_${'0'.repeat(32)}`));
const MARK = { type: 'ephemeral' };
const schema = () => schemaWith('command');

/** For each API, a sound request in the middle of a turn: the model has thought, and its call has been answered. */
const SOUND = {
  anthropic: () => ({
    model: 'claude-sonnet-4-5',
    max_tokens: 4096,
    thinking: { type: 'enabled', budget_tokens: 2048 },
    system: [{ type: 'text', text: 'Help.', cache_control: MARK }],
    tools: [{ name: 'bash', input_schema: schema() }],
    messages: [
      { role: 'user', content: 'Go.' },
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Hm.', signature: sign('anthropic', 'Hm.') },
          { type: 'tool_use', id: USE_ID, name: 'bash', input: {} },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: USE_ID, content: 'ok' }] },
    ],
  }),
  openai: () => ({
    model: 'gpt-5.4',
    store: false,
    tools: [{ type: 'function', name: 'bash', parameters: schema() }],
    input: [
      { role: 'user', content: 'Go.' },
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: sign('openai') },
      { type: 'function_call', id: 'fc_1', call_id: CALL_ID, name: 'bash', arguments: '{}' },
      { type: 'function_call_output', call_id: CALL_ID, output: 'ok' },
    ],
  }),
  'openai-chat': () => ({
    model: 'm',
    tools: [{ type: 'function', function: { name: 'bash', parameters: schema() } }],
    messages: [
      { role: 'user', content: 'Go.' },
      {
        role: 'assistant',
        tool_calls: [{ type: 'function', id: 'c', function: { name: 'bash', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: 'c', content: 'ok' },
    ],
  }),
  gemini: () => ({
    tools: [{ functionDeclarations: [{ name: 'bash', parameters: schema() }] }],
    contents: [
      { role: 'user', parts: [{ text: 'Go.' }] },
      {
        role: 'model',
        parts: [{ functionCall: { name: 'bash', args: {} }, thoughtSignature: sign('gemini') }],
      },
      { role: 'user', parts: [{ functionResponse: { name: 'bash', response: {} } }] },
    ],
  }),
};

const text = (value, more = {}) => ({ type: 'text', text: value, ...more });

/** Each row gives values by their path in the sound request, and a part of the refusal. `undefined` removes. */
const REFUSED = {
  anthropic: [
    [{ store: false }, 'store: Extra inputs are not permitted'],
    [{ context_management: {} }, 'context_management: Extra inputs'],
    [{ max_tokens: undefined }, 'max_tokens: Field required'],
    [{ max_tokens: 2048 }, 'greater than `thinking.budget_tokens`'],
    [{ temperature: 0 }, 'only be set to 1'],
    [{ tool_choice: { type: 'any' } }, 'forces tool use'],
    [{ model: 'claude-opus-5-6' }, '"thinking.type.enabled" is not supported'],
    [{ thinking: { type: 'adaptive' } }, 'adaptive thinking is not supported'],
    [{ 'messages.0.role': 'tool' }, 'messages.0.role'],
    [{ 'messages.0.role': 'system' }, "must follow a 'user' message"],
    [{ 'messages.0.content': '' }, 'must have non-empty content'],
    [{ 'messages.0.content': [text(' ')] }, 'non-whitespace'],
    [{ 'messages.0.content': 'Half \ud83d' }, 'surrogate'],
    [{ 'messages.0.content': Array(4).fill(text('a', { cache_control: MARK })) }, 'Found 5'],
    [{ 'messages.0.content': [text('a', { cache_control: { ...MARK, ttl: '1h' } })] }, 'must not come after'],
    [{ 'messages.1.content.0.thinking': 'Changed.' }, 'Invalid `signature`'],
    [{ 'messages.1.content.0.signature': sign('gemini') }, 'Invalid `signature`'],
    [{ 'messages.1.content.0': undefined }, 'Expected `thinking`'],
    [{ 'messages.1.content.0': undefined, model: 'm', thinking: { type: 'adaptive' } }, 'cannot be modified'],
    [{ 'messages.1.content.1.id': 'call:1' }, 'should match pattern'],
    [{ 'messages.1.content.1': undefined }, 'unexpected `tool_use_id`'],
    [
      { 'messages.2.content': [text('First.'), { type: 'tool_result', tool_use_id: USE_ID }] },
      'immediately after',
    ],
    [{ 'messages.2.content.0.content': '', 'messages.2.content.0.is_error': true }, 'cannot be empty'],
    [{ 'tools.0.name': 'a.b' }, 'tools.0.name: String should match'],
    [{ 'tools.1': { name: 'bash', input_schema: schema() } }, 'must be unique'],
    [{ 'tools.0.input_schema.anyOf': [] }, 'at the top level'],
    [{ 'tools.0.input_schema.properties.$a': {} }, 'Property keys'],
    [{ 'tools.0.input_schema.properties.command.type': 'STRING' }, '"STRING" is not a type'],
    [{ output_config: { format: { type: 'json_schema', schema: schema() } } }, "'additionalProperties'"],
  ],
  openai: [
    [{ max_tokens: 100 }, "Unknown parameter: 'max_tokens'"],
    [{ max_output_tokens: 1 }, "Invalid 'max_output_tokens'"],
    [{ temperature: 0 }, "Unsupported parameter: 'temperature'"],
    [{ 'input.0.content': [{ type: 'output_text', text: 'a' }] }, 'input[0].content[0].type'],
    [{ 'input.1.summary': undefined }, "Missing required parameter: 'input[1].summary'"],
    [{ 'input.1.encrypted_content': sign('gemini') }, 'could not be verified'],
    [{ 'input.1.encrypted_content': undefined }, 'Items are not persisted'],
    [{ 'input.1': undefined }, "without its required 'reasoning' item"],
    [{ 'input.2.id': 'toolu_1' }, "begins with 'fc'"],
    [{ 'input.2.call_id': 'c'.repeat(65) }, 'input[2].call_id'],
    [{ 'input.2': undefined }, 'No tool call found'],
    [{ 'input.3': undefined }, 'No tool output found'],
    [{ 'tools.0.name': 'a.b' }, 'tools[0].name'],
    [{ 'tools.0.strict': true }, "'additionalProperties' is required"],
    [{ 'tools.0.strict': true, 'tools.0.parameters.additionalProperties': false }, "Missing 'command'"],
    [{ 'tools.0.parameters.properties.command.type': 'array' }, 'missing items'],
  ],
  'openai-chat': [
    [{ top_k: 1 }, "Unknown parameter: 'top_k'"],
    [{ stream_options: {} }, "only allowed when 'stream'"],
    [{ tools: undefined, tool_choice: 'auto' }, "only allowed when 'tools'"],
    [{ response_format: { type: 'json_object' } }, "the word 'json'"],
    [{ 'messages.1.tool_calls': [] }, 'empty array'],
    [{ 'messages.1.tool_calls': undefined }, 'got null'],
    [{ 'messages.1.tool_calls.0.id': 'c'.repeat(41) }, 'tool_calls[0].id'],
    [{ 'messages.1': undefined }, 'must be a response'],
    [{ 'messages.2.role': 'user' }, 'must be followed by tool messages'],
    [{ 'messages.2.content': [{ type: 'image_url' }] }, 'messages[2].content[0].type'],
    [{ 'tools.0.function.name': 'n'.repeat(65) }, 'tools[0].function.name'],
    [{ 'tools.0.function.parameters.oneOf': [] }, 'at the top level'],
  ],
  gemini: [
    [{ stream: true }, 'Unknown name "stream"'],
    [{ generationConfig: { responseJsonSchema: {} } }, 'mime type'],
    [{ generationConfig: { thinkingConfig: { thinkingBudget: 1, thinkingLevel: 'low' } } }, 'only set one'],
    [{ 'contents.0.role': 'system' }, 'valid role'],
    [{ 'contents.0.parts': [] }, 'must not be empty'],
    [{ 'contents.0.parts.0.text': '' }, 'must have a text parameter'],
    [{ 'contents.0': undefined }, 'function call turn comes immediately after'],
    [{ 'contents.1': undefined }, 'function response turn comes immediately after'],
    [{ 'contents.1.parts.1': { functionCall: { name: 'bash' } } }, 'number of function response parts'],
    [{ 'contents.1.parts.0.thoughtSignature': undefined }, 'missing a thought_signature'],
    [{ 'contents.1.parts.0.thoughtSignature': sign('openai') }, 'Corrupted thought signature'],
    [{ 'contents.2.parts.0.functionResponse.response': 'ok' }, 'functionResponse.response'],
    [{ 'tools.0.functionDeclarations.0.name': '1st' }, 'Invalid function name'],
    [{ 'tools.0.functionDeclarations.0.parameters.additionalProperties': false }, 'Unknown name'],
    [{ 'tools.0.functionDeclarations.0.parameters.required': ['other'] }, 'property is not defined'],
  ],
};

/** What the vendors take, although it is near to something that they refuse. */
const TAKEN = {
  anthropic: [
    { 'messages.1.content.0': undefined, thinking: undefined },
    {
      'messages.1.content.0': undefined,
      'messages.3': { role: 'assistant', content: 'Done.' },
      'messages.4': { role: 'user', content: 'More.' },
    },
    { 'messages.0.content': 'An escape, \\ud83d, and a whole 😀' },
    { 'tools.1': { type: 'web_search_20250305', name: 'web_search' } },
  ],
  openai: [{ 'input.2.id': undefined, 'input.1': undefined }],
  'openai-chat': [{ 'messages.1.reasoning_content': 'Hm.' }],
  gemini: [
    { 'contents.1.parts.0.thoughtSignature': 'skip_thought_signature_validator' },
    { 'contents.1.parts.0.thoughtSignature': undefined, 'contents.3': { parts: [{ text: 'More.' }] } },
    { generation_config: { max_output_tokens: 1 } },
  ],
};

function send(api, changes) {
  const body = SOUND[api]();
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split('.');
    const last = keys.pop();
    const parent = keys.reduce((each, key) => each[key], body);
    if (value !== undefined) parent[last] = value;
    else if (Array.isArray(parent)) parent.splice(Number(last), 1);
    else delete parent[last];
  }
  const headers = { 'anthropic-version': '2023-06-01' };
  return () => VENDORS[api]({ body, headers, path: '/v1beta/models/gemini-3.8-flash:generateContent' });
}

describe.each(Object.keys(SOUND))('%s', (api) => {
  test.each([{}, ...TAKEN[api]])('takes %j', (changes) => expect(send(api, changes)).not.toThrow());
  test.each(REFUSED[api])('refuses %#', (changes, words) => expect(send(api, changes)).toThrow(words));
});
