import { expect, test } from 'vitest';
import { SCRIPTED_USAGE, script, startScriptedModel } from '../src/index.ts';
import { chat, chatBody, post, startForFile, user } from './support.ts';

const { url, requests } = await startForFile();

test('records what arrived and what was served', async () => {
  const seen = [];
  const model = await startScriptedModel({ onRequest: (request) => seen.push(request) });
  await chat(model.url, [user('hello')]);
  await chat(model.url, [user(script({ fail: { status: 503 } }))]);
  await model.close();
  expect(model.requests).toMatchObject([
    { api: 'openai-chat', model: 'm', body: chatBody([user('hello')]), status: 200, usage: SCRIPTED_USAGE },
    { status: 503, headers: { host: new URL(model.url).host } },
  ]);
  expect(model.requests[1].usage).toBeUndefined();
  expect(seen).toEqual(model.requests);
});

test('drops the oldest records once their bodies pass the limit', async () => {
  const padding = 'x'.repeat(22 * 2 ** 20);
  for (const model of ['a', 'b', 'c']) await post(`${url}/v1/messages`, { model, messages: [], padding });
  expect(requests.map(({ model }) => model)).toEqual(['b', 'c']);
});

test('hang streams its words, then holds the response until the server closes', async () => {
  const model = await startScriptedModel();
  const body = chatBody([user(script({ say: 'one two', delayMs: 1, hang: true }))]);
  const response = await post(`${model.url}/v1/chat/completions`, { ...body, stream: true });
  let text = '';
  const read = async () => {
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes('"two"')) await model.close();
    }
  };
  await expect(read()).rejects.toThrow('terminated');
  expect(text.match(/(?<="content":")[^"]+/g)).toEqual(['one ', 'two']);
  expect(text).not.toContain('"stop"');
});

test('a client may leave in the middle of a slow reply', async () => {
  const leave = new AbortController();
  const body = { ...chatBody([user(script({ say: 'one two', delayMs: 600_000 }))]), stream: true };
  await post(`${url}/v1/chat/completions`, body, leave.signal);
  leave.abort();
  expect((await chat(url, [user('next')])).text).toBe('ok');
});

test.each([
  ['/v1/messages', '{', 400, /must be uncompressed JSON/],
  ['/v1/messages', '{"model":"m"}', 400, /messages/],
  ['/v1/responses', '{"model":"m","input":"","previous_response_id":"r"}', 400, /whole conversation/],
  ['/v1/embeddings', '{}', 404, /No route for POST \/v1\/embeddings/],
])('%s refuses %s', async (path, body, status, message) => {
  const response = await fetch(url + path, { method: 'POST', body });
  expect(response.status).toBe(status);
  expect((await response.json()).error.message).toMatch(message);
});

test('refuses an oversized body', async () => {
  expect((await post(`${url}/v1/messages`, 'x'.repeat(32 * 2 ** 20))).status).toBe(413);
});

test('rejects when the port is taken', async () => {
  await expect(startScriptedModel({ port: Number(new URL(url).port) })).rejects.toThrow(/EADDRINUSE/);
});
