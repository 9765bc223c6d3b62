import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { script } from '../src/index.ts';
import { assistant, chat, post, result, schemaWith, startForFile, user } from './support.ts';

const { url, requests } = await startForFile();
const anthropic = new Anthropic({ baseURL: url, apiKey: 'dummy', authToken: null, maxRetries: 0 });
const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'dummy', maxRetries: 0 });
const parameters = schemaWith('command');

/** What each vendor's client makes of one streamed call: why it stopped, or the error. */
async function outcomes(prompt: string, name = 'bash') {
  const messages = [user(prompt)];
  const failed = (error) => `${error.status ?? 'stream'} ${error.code ?? error.error?.error?.message}`;
  const google = await post(`${url}/v1beta/models/m:streamGenerateContent?alt=sse`, {
    contents: [{ role: 'user', parts: [{ text: prompt }] }],
    tools: [{ functionDeclarations: [{ name, parameters }] }],
  });
  const { error, candidates } = JSON.parse((await google.text()).split('data: ').at(-1));
  return Promise.all([
    anthropic.messages
      .stream({ model: 'm', max_tokens: 9, messages, tools: [{ name, input_schema: parameters }] })
      .finalMessage()
      .then((message) => message.stop_reason, failed),
    openai.responses
      .stream({ model: 'm', input: prompt, tools: [{ type: 'function', name, parameters }] })
      .finalResponse()
      .then((response) => response.incomplete_details?.reason, failed),
    openai.chat.completions
      .stream({ model: 'm', messages, tools: [{ type: 'function', function: { name, parameters } }] })
      .finalChatCompletion()
      .then(({ choices }) => choices[0].finish_reason, failed),
    error ? `${google.status} ${error.details?.[0].reason ?? error.message}` : candidates[0].finishReason,
  ]);
}

test.for([
  [
    { fail: { as: 'bad-key' } },
    [/^401/, /^401 invalid_api_key/, /^401 invalid_api_key/, /^400 API_KEY_INVALID/],
  ],
  [
    { fail: { as: 'no-credit' } },
    [/^400 Your credit/, /^429 insufficient_quota/, /^429 insufficient_quota/, /^429/],
  ],
  [
    { fail: { as: 'overloaded' } },
    [/^stream Overloaded/, /^stream server_is_/, /^stream server_is_/, /^200 .*overloaded/],
  ],
  [{ say: 'Half', stop: 'cut' }, [/max_tokens/, /max_output_tokens/, /length/, /MAX_TOKENS/]],
  [{ stop: 'refusal' }, [/refusal/, /content_filter/, /content_filter/, /SAFETY/]],
  [{ limits: { blockedWord: 'Please' } }, [/refusal/, /content_filter/, /content_filter/, /SAFETY/]],
  [
    { limits: { windowTokens: 9 } },
    [/^400 prompt is too long/, /^stream context_length/, /^400 context_length/, /^400 The input token/],
  ],
  [{ limits: { toolNameLength: 3 } }, [/^400 tools\.0/, /^400/, /^400/, /^400 .*function name/]],
])('%j reaches each client as its vendor would send it', async ([step, expected]) => {
  expect(await outcomes(`Please ${script(step)}`)).toEqual(
    expected.map((each) => expect.stringMatching(each)),
  );
});

test('faults pass after their number of calls, and come again for the next use of the script', async () => {
  const prompt = user(
    script(
      { fail: { status: 429, times: 2 } },
      { fail: { status: 503, times: 1 } },
      { run: 'ls' },
      { say: 'End' },
    ),
  );
  const statuses = [];
  for (let call = 0; call < 5; call++) statuses.push((await chat(url, [prompt])).status);
  expect(statuses).toEqual([429, 429, 503, 200, 429]);
  expect((await chat(url, [prompt, result('a')])).text).toBe('End');
});

test('a cut answer goes on only when it is sent back', async () => {
  const prompt = user(script({ say: 'One ', stop: 'cut' }, { say: 'two' }));
  expect((await chat(url, [prompt])).text).toBe('One ');
  expect((await chat(url, [prompt, assistant('One'), user('Go on')])).text).toBe('two');
});

test('an image anywhere in the history is refused', async () => {
  const image = {
    role: 'user',
    content: [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AA' } }],
  };
  const prompt = user(script({ limits: { images: false } }));
  expect((await chat(url, [image, prompt])).status).toBe(400);
  expect((await chat(url, [user(JSON.stringify(image)), prompt])).status).toBe(200);
});

test('an empty stream and a dropped call are recorded as they were sent', async () => {
  const body = (as) => ({
    model: 'm',
    stream: true,
    messages: [user(script({ fail: { as } }))],
    tools: [{ function: { name: 'bash' } }],
  });
  expect(await (await post(`${url}/v1/chat/completions`, body('empty'))).text()).toBe('data: [DONE]\n\n');
  await expect(post(`${url}/v1/chat/completions?a=1`, body('dropped'))).rejects.toThrow('fetch failed');
  expect(requests.at(-1)).toMatchObject({
    status: 0,
    path: '/v1/chat/completions?a=1',
    rawBody: JSON.stringify(body('dropped')),
  });
});
