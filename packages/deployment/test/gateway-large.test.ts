import { expect, test } from 'vitest';
import { events, fakeEndpoint, metered } from './gateway-support.ts';

const LONG = '語\n"😀'.repeat(200_000);

test('a call and a reply that are too large for the event loop are read as small ones are', async () => {
  const endpoint = await fakeEndpoint((response) => {
    const name = endpoint.seen[0].body.tools[0].function.name;
    const delta = { content: `${LONG} The end.`, tool_calls: [{ function: { name } }] };
    const usage = { prompt_tokens: 7, completion_tokens: 3 };
    response.end(`${events({ choices: [{ delta, finish_reason: 'tool_calls' }], usage })}data: [DONE]\n\n`);
  });
  const { raw, calls, endings } = await metered('openai-chat', endpoint.url);
  const messages = [{ role: 'user', content: LONG }, ...Array(5000).fill({ role: 'user', content: 'more' })];
  const body = {
    model: 'm',
    stream: true,
    messages,
    tools: [{ function: { name: 'gmail.send' } }],
    stop: [],
  };
  const send = (text) => raw('POST', '/v1/chat/completions', {}, text);

  const reply = await send(`{"model":"cheap",${JSON.stringify(body).slice(1)}`);
  expect(reply.text.includes('"name":"gmail.send"')).toBe(true);
  const { messages: sent, ...rest } = endpoint.seen[0].body;
  expect(JSON.stringify(sent) === JSON.stringify(messages)).toBe(true);
  expect(rest).toEqual({
    model: 'm',
    stream: true,
    stream_options: { include_usage: true },
    tools: [{ function: { name: expect.stringMatching(/_gmail_send$/) } }],
    stop: [],
  });
  expect(calls).toMatchObject([{ model: 'm', usage: { inputTokens: 7, outputTokens: 3 }, estimated: false }]);
  expect(endings).toMatchObject([
    { hasTools: true, callsTool: true, lastWords: expect.stringMatching(/The end\.$/) },
  ]);

  expect((await send(JSON.stringify({ ...body, models: ['dear'] }))).text).toContain('does not pass on');
  expect((await send(JSON.stringify(body).slice(0, -1))).text).toContain('must be a JSON object');
  expect(endpoint.seen).toHaveLength(1);
}, 60_000);

test('a call of many megabytes reaches the endpoint as it was sent, wherever its long texts stand', async () => {
  const endpoint = await fakeEndpoint((response) => response.end('{}'));
  const { raw } = await metered('anthropic', endpoint.url);
  const content = [`x${LONG}`, 'short', 'x'.repeat(8 * 2 ** 20)].map((text) => ({ type: 'text', text }));
  const sent = JSON.stringify({ model: 'm', system: LONG, messages: [{ role: 'user', content }] });
  await raw('POST', '/v1/messages', {}, sent);
  expect(JSON.stringify(endpoint.seen[0].body) === sent).toBe(true);
}, 60_000);

test('a call gives its room back once it is sent, so that one that waits for its reply holds up no other', async () => {
  const waiting = [];
  const endpoint = await fakeEndpoint((response) => {
    if (waiting.push(response) === 3) for (const each of waiting) each.end('{}');
  });
  const { raw } = await metered('anthropic', endpoint.url);
  // With no length given, each call needs all the room.
  const body = JSON.stringify({ model: 'm', system: 'x'.repeat(300_000) });
  const send = () => raw('POST', '/v1/messages', { 'transfer-encoding': 'chunked' }, body);
  const replies = await Promise.all([send(), send(), send()]);
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
});
