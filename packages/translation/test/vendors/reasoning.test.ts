import { describe, expect, test } from 'vitest';
import {
  APIS,
  assistant,
  called,
  keptOf,
  read,
  result,
  results,
  sse,
  user,
  write,
  writeUnchecked,
} from './support.ts';
import { anthropic, chat, responses, STREAMS, WHOLES } from './vendor-replies.ts';

/** The request that follows a reply. */
async function after(api, body, call) {
  return (await writeUnchecked(api, { ...call, prompt: keptOf(await read(api, body, call)) })).body;
}

const SENT_BACK = {
  anthropic: ({ messages }) =>
    expect(messages[1].content[0]).toEqual({ type: 'thinking', thinking: 'Hm.', signature: 'c2lnbmVk' }),
  openai: ({ input }) =>
    expect(input.slice(1, 3)).toEqual([
      { type: 'reasoning', encrypted_content: 'c2lnbmVk', summary: [{ type: 'summary_text', text: 'Hm.' }] },
      expect.objectContaining({ role: 'assistant', phase: 'commentary' }),
    ]),
  'openai-chat': ({ messages }) => expect(messages[1].reasoning_content).toBe('Hm.'),
  gemini: ({ contents }) =>
    expect(contents[1].parts.map((part) => part.thoughtSignature)).toEqual([
      undefined,
      'c2lnbmVk',
      undefined,
    ]),
};

describe.each(APIS)('the reasoning of %s', (api) => {
  test('goes back whole, though the harness kept only its signature', async () => {
    for (const body of [sse(...STREAMS[api]), JSON.stringify(WHOLES[api])])
      SENT_BACK[api](await after(api, body));
  });

  test('goes to no other API, model or endpoint, and each takes the history without it', async () => {
    const parts = await read(api, sse(...STREAMS[api]));
    const call = { prompt: keptOf(parts), reasoning: 'high' };
    const requests = await Promise.all([
      ...APIS.filter((other) => other !== api).map((other) => write(other, call)),
      write(api, { ...call, model: 'other' }),
      write(api, call, { endpointId: 'other' }),
    ]);
    expect(JSON.stringify(requests)).not.toMatch(/c2lnbmVk|Hm\.|HRT1/);
    const { signature } = parts.find((part) => part.signature);
    expect(Buffer.from(signature, 'base64').toString('base64')).toBe(signature);
  });

  test('is left out if the harness has damaged its signature', async () => {
    const parts = (await read(api, sse(...STREAMS[api]))).map((part) => ({
      ...part,
      signature: part.signature?.slice(0, -8),
    }));
    expect(JSON.stringify(await write(api, { prompt: keptOf(parts) }))).not.toMatch(/c2lnbmVk|Hm\./);
  });
});

test('redacted thinking, and thinking with no text, go back in their order', async () => {
  const body = sse(
    anthropic.start,
    ...anthropic.block(0, { type: 'redacted_thinking', data: 'secret' }),
    ...anthropic.block(
      1,
      { type: 'thinking', thinking: '' },
      { type: 'signature_delta', signature: 'signed' },
    ),
    ...anthropic.call(2, 'a', 'read'),
    ...anthropic.end('tool_use'),
  );
  const { messages, thinking } = await after('anthropic', body, {
    model: 'claude-haiku-4-5',
    reasoning: 'low',
  });
  expect(thinking.type).toBe('enabled');
  expect(messages[1].content).toMatchObject([
    { type: 'redacted_thinking', data: 'secret' },
    { type: 'thinking', thinking: '', signature: 'signed' },
    { type: 'tool_use' },
  ]);
});

test('Claude with a budget does not begin to think in a turn that another model began', async () => {
  const call = { model: 'claude-haiku-4-5', reasoning: 'high' };
  const prompt = [user('Go.'), assistant(called('a')), results(result('a', 'Done.')), user('Also this.')];
  expect((await write('anthropic', { ...call, prompt })).body.thinking).toBeUndefined();
  const next = [...prompt, assistant('Done.'), user('More.')];
  expect((await write('anthropic', { ...call, prompt: next })).body.thinking.type).toBe('enabled');
});

test('Anthropic is asked to drop thinking whose history has changed, and nobody else is', async () => {
  const baseUrl = 'https://api.anthropic.com';
  const { body, headers } = await write('anthropic', { reasoning: 'high' }, { baseUrl });
  expect(body.thinking).toEqual({
    type: 'adaptive',
    display: 'summarized',
    block_binding: { prefix_mismatch_behavior: 'drop_block' },
  });
  expect(headers['anthropic-beta']).toBe('thinking-binding-controls-2026-08-01');
  const others = [
    await write('anthropic', {}),
    await write('anthropic', { model: 'claude-opus-4-8' }, { baseUrl }),
  ];
  expect(JSON.stringify(others)).not.toMatch(/binding|beta/);
});

test("several summaries of OpenAI are one block, and an open model's reasoning is shown too", async () => {
  const item = { type: 'reasoning', id: 'rs_1', summary: [] };
  const replyOf = (...pieces) =>
    read(
      'openai',
      sse(
        responses.added(0, item),
        ...pieces,
        responses.done(0, { ...item, encrypted_content: 'x' }),
        responses.end(),
      ),
    );
  const summaries = ['One.', 'Two.'].map((text, summary_index) =>
    responses.piece(0, 'rs_1', 'reasoning_summary_text', text, { summary_index }),
  );
  expect((await replyOf(...summaries)).map(({ type, text }) => text ?? type)).toEqual([
    'One.',
    '\n\nTwo.',
    'reasoning-end',
    'finish',
  ]);
  expect((await replyOf(responses.piece(0, 'rs_1', 'reasoning_text', 'Raw.')))[0]).toEqual({
    type: 'reasoning',
    text: 'Raw.',
  });
});

describe('on Chat Completions', () => {
  const ending = [chat.call(0, 'a', 'read', '{}'), ...chat.end('tool_calls')];

  test("reasoning goes back in the field that it came in, with OpenRouter's details joined", async () => {
    const detail = { type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1' };
    const pieces = [{ text: 'H' }, { text: 'm.' }, { signature: 'signed' }].map((piece) =>
      chat.delta({ reasoning: piece.text, reasoning_details: [{ ...detail, ...piece }] }),
    );
    const [, reply] = (await after('openai-chat', sse(...pieces, ...ending))).messages;
    expect(reply).toMatchObject({
      reasoning: 'Hm.',
      reasoning_details: [{ ...detail, text: 'Hm.', signature: 'signed' }],
    });
    expect(reply).not.toHaveProperty('reasoning_content');
  });

  test.each(['deepseek-v4-flash', 'kimi-k2.5'])(
    '%s gets the field that it requires, though it did not reason',
    async (model) => {
      expect((await after('openai-chat', sse(...ending), { model })).messages[1].reasoning_content).toBe(' ');
    },
  );

  test("Gemini's signature goes back with its call, and another model's call gets the placeholder", async () => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const signed = chat.delta({
      tool_calls: [{ id: 'a', function: { name: 'read', arguments: '{}' }, extra_content }],
    });
    const sent = async (...events) =>
      (await after('openai-chat', sse(...events), { model: 'gemini-3.8-flash' })).messages[1].tool_calls[0]
        .extra_content;
    expect(await sent(signed, ...chat.end('stop'))).toEqual(extra_content);
    expect((await sent(...ending)).google.thought_signature).toBe('skip_thought_signature_validator');
  });
});

test.each([
  ['anthropic', 'claude-opus-4-6', 'xhigh', /"effort":"(high|max)"/],
  ['openai', 'gpt-6.2-sol', 'none', /"effort":"low"/],
  ['openai', 'gpt-5.4', 'max', /"effort":"xhigh"/],
  ['openai-chat', 'gpt-oss-120b', 'max', /"reasoning_effort":"high"/],
  ['gemini', 'gemini-3.8-flash', 'max', /"thinkingLevel":"high","includeThoughts":true/],
  ['gemini', 'gemini-2.5-pro', 'none', /"thinkingBudget":[1-9]/],
])('%s fits the level to %s, which has no %s', async (api, model, reasoning, sent) => {
  const { body, omitted } = await write(api, { model, reasoning });
  expect([JSON.stringify(body), omitted]).toEqual([expect.stringMatching(sent), []]);
});

test.each([
  ['anthropic', 'claude-3-5-haiku-latest'],
  ['openai', 'gpt-4.1'],
  ['openai', 'qwen3'],
  ['openai-chat', 'qwen3'],
  ['openai-chat', 'gpt-6.2-sol'],
  ['gemini', 'gemini-2.0-flash'],
])('%s sends %s no level with tools, and says so', async (api, model) => {
  const { body, omitted } = await write(api, { model, reasoning: 'high' });
  expect(JSON.stringify(body)).not.toMatch(/effort|thinking/);
  expect(omitted).toEqual(['the reasoning level']);
});

test.each(APIS)('%s sends the level to an unknown model that is said to reason', async (api) => {
  const { body } = await write(api, { model: 'qwen3', reasoning: 'high' }, { hasReasoning: true });
  expect(JSON.stringify(body)).toMatch(/effort":"high"|budget/i);
});
