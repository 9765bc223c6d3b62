// One reply in the bytes of each API: it reasons, says a few words, and makes two calls.

export const ARGUMENTS = ['{"path":"é.txt"}', '{"path":"b.txt"}'];
const IDS = ['call_aaaaaaaaaaaaaaaaaaaaaaaa', 'call_bbbbbbbbbbbbbbbbbbbbbbbb'];
const halves = (text) => [text.slice(0, 9), text.slice(9)];

export const anthropic = {
  start: {
    type: 'message_start',
    message: {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: 'claude',
      content: [],
      stop_reason: null,
      usage: { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 1 },
    },
  },
  block: (index, content_block, ...deltas) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ],
  text: (index, text) => anthropic.block(index, { type: 'text', text: '' }, { type: 'text_delta', text }),
  call: (index, id, name, ...pieces) =>
    anthropic.block(
      index,
      { type: 'tool_use', id, name, input: {} },
      ...pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ),
  end: (stop_reason) => [
    { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 20 } },
    { type: 'message_stop' },
  ],
};

const RESPONSES_USAGE = { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, output_tokens: 20 };
export const responses = {
  start: { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'gpt', error: null } },
  added: (output_index, item) => ({ type: 'response.output_item.added', output_index, item }),
  done: (output_index, item) => ({ type: 'response.output_item.done', output_index, item }),
  piece: (output_index, item_id, type, delta, more) => ({
    type: `response.${type}.delta`,
    output_index,
    item_id,
    delta,
    ...more,
  }),
  message: (text) => ({
    type: 'message',
    id: 'msg_1',
    role: 'assistant',
    content: text ? [{ type: 'output_text', text, annotations: [] }] : [],
  }),
  call: (at, text, status = 'completed') => ({
    type: 'function_call',
    id: `fc_${at}`,
    call_id: IDS[at],
    name: 'read',
    arguments: text,
    status,
  }),
  end: (reason) => ({
    type: reason ? 'response.incomplete' : 'response.completed',
    response: { error: null, incomplete_details: reason ? { reason } : null, usage: RESPONSES_USAGE },
  }),
};
const REASONING_ITEM = {
  type: 'reasoning',
  id: 'rs_1',
  encrypted_content: 'c2lnbmVk',
  summary: [{ type: 'summary_text', text: 'Hm.' }],
};

const CHAT_USAGE = {
  prompt_tokens: 100,
  prompt_tokens_details: { cached_tokens: 60 },
  completion_tokens: 20,
};
export const chat = {
  delta: (delta, finish_reason = null) => ({
    id: 'chatcmpl-1',
    choices: [{ index: 0, delta, finish_reason }],
  }),
  call: (index, id, name, text) =>
    chat.delta({ tool_calls: [{ index, id, type: id && 'function', function: { name, arguments: text } }] }),
  end: (reason) => [chat.delta({}, reason), { choices: [], usage: CHAT_USAGE }, '[DONE]'],
};

export const gemini = {
  parts: (...parts) => ({ candidates: [{ content: { role: 'model', parts } }] }),
  end: (finishReason, ...parts) => ({
    candidates: [{ content: { role: 'model', parts }, finishReason }],
    usageMetadata: { promptTokenCount: 100, cachedContentTokenCount: 60, candidatesTokenCount: 20 },
  }),
};
const GEMINI_CALLS = ARGUMENTS.map((text, at) => ({
  functionCall: { name: 'read', args: JSON.parse(text) },
  ...(at === 0 && { thoughtSignature: 'c2lnbmVk' }),
}));

export const STREAMS = {
  anthropic: [
    anthropic.start,
    ...anthropic.block(
      0,
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'thinking_delta', thinking: 'Hm.' },
      { type: 'signature_delta', signature: 'c2lnbmVk' },
    ),
    { type: 'ping' },
    ...anthropic.text(1, 'Reading…'),
    ...ARGUMENTS.flatMap((text, at) => anthropic.call(2 + at, IDS[at], 'read', '', ...halves(text))),
    ...anthropic.end('tool_use'),
  ],
  openai: [
    responses.start,
    responses.added(0, { type: 'reasoning', id: 'rs_1', summary: [] }),
    { type: 'response.reasoning_summary_part.added', item_id: 'rs_1', output_index: 0, summary_index: 0 },
    responses.piece(0, 'rs_1', 'reasoning_summary_text', 'Hm.', { summary_index: 0 }),
    responses.done(0, REASONING_ITEM),
    responses.added(1, responses.message()),
    responses.piece(1, 'msg_1', 'output_text', 'Reading…'),
    responses.done(1, responses.message('Reading…')),
    ...[0, 1].map((at) => responses.added(2 + at, responses.call(at, '', 'in_progress'))),
    ...[0, 1].flatMap((half) =>
      ARGUMENTS.map((text, at) =>
        responses.piece(2 + at, `fc_${at}`, 'function_call_arguments', halves(text)[half]),
      ),
    ),
    ...ARGUMENTS.map((text, at) => responses.done(2 + at, responses.call(at, text))),
    responses.end(),
  ],
  'openai-chat': [
    chat.delta({ role: 'assistant', content: null, reasoning_content: 'Hm.' }),
    chat.delta({ content: 'Reading…' }),
    ...ARGUMENTS.map((text, at) => chat.call(at, IDS[at], 'read', halves(text)[0])),
    ...ARGUMENTS.map((text, at) => chat.call(at, undefined, undefined, halves(text)[1])),
    ...chat.end('tool_calls'),
  ],
  gemini: [
    gemini.parts({ text: 'Hm.', thought: true }),
    gemini.parts({ text: 'Reading…' }),
    gemini.parts(GEMINI_CALLS[0]),
    gemini.end('STOP', GEMINI_CALLS[1]),
  ],
};

export const WHOLES = {
  anthropic: {
    ...anthropic.start.message,
    content: [
      { type: 'thinking', thinking: 'Hm.', signature: 'c2lnbmVk' },
      { type: 'text', text: 'Reading…' },
      ...ARGUMENTS.map((text, at) => ({
        type: 'tool_use',
        id: IDS[at],
        name: 'read',
        input: JSON.parse(text),
      })),
    ],
    stop_reason: 'tool_use',
    usage: { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 20 },
  },
  openai: {
    ...responses.start.response,
    status: 'completed',
    output: [
      REASONING_ITEM,
      responses.message('Reading…'),
      ...ARGUMENTS.map((text, at) => responses.call(at, text)),
    ],
    usage: RESPONSES_USAGE,
  },
  'openai-chat': {
    choices: [
      {
        message: {
          role: 'assistant',
          reasoning_content: 'Hm.',
          content: 'Reading…',
          tool_calls: ARGUMENTS.map((text, at) => ({
            id: IDS[at],
            type: 'function',
            function: { name: 'read', arguments: text },
          })),
        },
        finish_reason: 'tool_calls',
      },
    ],
    usage: CHAT_USAGE,
  },
  gemini: gemini.end('STOP', { text: 'Hm.', thought: true }, { text: 'Reading…' }, ...GEMINI_CALLS),
};
