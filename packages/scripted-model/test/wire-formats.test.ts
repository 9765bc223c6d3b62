import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { script } from '../src/index.ts';
import { post, schemaWith, startForFile } from './support.ts';

const { url } = await startForFile();
const anthropic = new Anthropic({ baseURL: url, apiKey: 'dummy', authToken: null, maxRetries: 0 });
const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'dummy', maxRetries: 0 });
const prompt = script({ think: 'Let me see', say: 'Listing  files\n', run: 'ls' }, { say: 'Saw {{result}}' });
const refusal = script({ fail: { status: 429, retryAfter: 7 } });
const parameters = schemaWith('command');

describe.each([true, false])('stream: %s', (stream) => {
  test('Anthropic Messages', async () => {
    const send = (messages) => {
      const request = {
        model: 'm',
        max_tokens: 99,
        messages,
        tools: [{ name: 'Bash', input_schema: parameters }],
      };
      return stream ? anthropic.messages.stream(request).finalMessage() : anthropic.messages.create(request);
    };
    const messages = [{ role: 'user', content: prompt }];
    const first = await send(messages);
    expect(first).toMatchObject({
      content: [
        { thinking: 'Let me see' },
        { text: 'Listing  files\n' },
        { name: 'Bash', input: { command: 'ls' } },
      ],
      stop_reason: 'tool_use',
      usage: { input_tokens: 90, cache_read_input_tokens: 10, output_tokens: 20 },
    });
    const output = {
      type: 'tool_result',
      tool_use_id: first.content[2].id,
      content: [{ type: 'text', text: 'a.txt' }],
    };
    const second = await send([
      ...messages,
      { role: 'assistant', content: first.content },
      { role: 'user', content: [output] },
    ]);
    expect(second).toMatchObject({ content: [{ text: 'Saw a.txt' }], stop_reason: 'end_turn' });
    const error = await send([{ role: 'user', content: refusal }]).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Anthropic.RateLimitError);
    expect(error.headers.get('retry-after')).toBe('7');
  });

  test('OpenAI Responses', async () => {
    const send = (input) => {
      const request = { model: 'm', input, tools: [{ type: 'function', name: 'shell', parameters }] };
      return stream ? openai.responses.stream(request).finalResponse() : openai.responses.create(request);
    };
    const first = await send(prompt);
    expect(first).toMatchObject({
      output: [
        { summary: [{ text: 'Let me see' }] },
        { content: [{ text: 'Listing  files\n' }] },
        { name: 'shell', arguments: '{"command":"ls"}' },
      ],
      usage: { input_tokens: 100, input_tokens_details: { cached_tokens: 10 }, output_tokens: 20 },
    });
    const output = { type: 'function_call_output', call_id: first.output[2].call_id, output: 'a.txt' };
    const second = await send([{ role: 'user', content: prompt }, ...first.output, output]);
    expect(second.output).toMatchObject([{ content: [{ text: 'Saw a.txt' }] }]);
    await expect(send(refusal)).rejects.toBeInstanceOf(OpenAI.RateLimitError);
  });

  test('OpenAI Responses: namespaced and free-text tools', async () => {
    const input = script({
      parallel: [{ tool: { name: 'add', input: { a: 1 } } }, { write: { path: 'a.txt', content: 'hi\n' } }],
    });
    const tools = [
      { type: 'namespace', name: 'mcp__sums', tools: [{ type: 'function', name: 'add', parameters }] },
      { type: 'custom', name: 'apply_patch' },
    ];
    const request = { model: 'm', input, tools };
    const { output } = await (stream
      ? openai.responses.stream(request).finalResponse()
      : openai.responses.create(request));
    expect(output).toMatchObject([
      { type: 'function_call', name: 'add', namespace: 'mcp__sums', arguments: '{"a":1}' },
      { type: 'custom_tool_call', input: '*** Begin Patch\n*** Add File: a.txt\n+hi\n*** End Patch' },
    ]);
  });

  test('Chat Completions', async () => {
    const send = (messages) => {
      const request = {
        model: 'm',
        messages,
        tools: [{ type: 'function', function: { name: 'bash', parameters } }],
      };
      return stream
        ? openai.chat.completions.stream(request).finalChatCompletion()
        : openai.chat.completions.create(request);
    };
    const messages = [{ role: 'user', content: prompt }];
    const { choices, usage } = await send(messages);
    const { message, finish_reason } = choices[0];
    expect(finish_reason).toBe('tool_calls');
    expect(message).toMatchObject({
      content: 'Listing  files\n',
      tool_calls: [{ function: { name: 'bash', arguments: '{"command":"ls"}' } }],
    });
    expect(usage).toMatchObject({
      prompt_tokens: 100,
      prompt_tokens_details: { cached_tokens: 10 },
      completion_tokens: 20,
    });
    const second = await send([
      ...messages,
      message,
      { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'a.txt' },
    ]);
    expect(second.choices).toMatchObject([{ message: { content: 'Saw a.txt' }, finish_reason: 'stop' }]);
    await expect(send([{ role: 'user', content: refusal }])).rejects.toBeInstanceOf(OpenAI.RateLimitError);
  });

  test('Gemini', async () => {
    const method = stream ? 'streamGenerateContent?alt=sse' : 'generateContent';
    const tools = [
      { functionDeclarations: [{ name: 'run_shell_command', parametersJsonSchema: parameters }] },
    ];
    const request = (contents) => post(`${url}/v1beta/models/m:${method}`, { contents, tools });
    const send = async (contents) => {
      const text = await (await request(contents)).text();
      const chunks = text
        .trim()
        .split('\n\n')
        .map((frame) => JSON.parse(frame.replace(/^data: /, '')));
      const parts = chunks.flatMap((chunk) => chunk.candidates[0].content.parts);
      const textOf = (thought) => parts.map((part) => (part.thought === thought ? part.text : '')).join('');
      return { parts, thought: textOf(true), text: textOf(undefined), ...chunks.at(-1) };
    };
    const contents = [{ role: 'user', parts: [{ text: prompt }] }];
    const first = await send(contents);
    expect(first).toMatchObject({
      thought: 'Let me see',
      text: 'Listing  files\n',
      candidates: [{ finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 100, cachedContentTokenCount: 10, candidatesTokenCount: 20 },
    });
    expect(first.parts.at(-1).functionCall).toMatchObject({
      name: 'run_shell_command',
      args: { command: 'ls' },
    });
    const output = { role: 'user', parts: [{ functionResponse: { response: { output: 'a.txt' } } }] };
    expect((await send([...contents, { role: 'model', parts: first.parts }, output])).text).toBe('Saw a.txt');
    const refused = await request([{ parts: [{ text: refusal }] }]);
    expect((await refused.json()).error).toMatchObject({ code: 429, status: 'RESOURCE_EXHAUSTED' });
  });
});

test('counts tokens and lists models', async () => {
  expect(await anthropic.messages.countTokens({ model: 'm', messages: [] })).toEqual({ input_tokens: 100 });
  expect(await openai.responses.inputTokens.count({ model: 'm' })).toMatchObject({ input_tokens: 100 });
  expect(await (await post(`${url}/v1beta/models/m:countTokens`, {})).json()).toEqual({ totalTokens: 100 });
  expect((await anthropic.models.list()).data).toMatchObject([{ id: 'scripted-model', type: 'model' }]);
  expect((await openai.models.list()).data).toMatchObject([{ id: 'scripted-model', object: 'model' }]);
  expect((await (await fetch(`${url}/v1beta/models`)).json()).models).toMatchObject([
    { name: 'models/scripted-model' },
  ]);
});

test('a side request gets JSON that fits its schema', async () => {
  const responseSchema = {
    type: 'OBJECT',
    properties: { route: { enum: ['flash', 'pro'] }, score: { type: 'INTEGER', minimum: 3 } },
  };
  const body = { contents: [{ parts: [{ text: refusal }] }], generationConfig: { responseSchema } };
  const { candidates } = await (await post(`${url}/v1beta/models/m:generateContent`, body)).json();
  expect(JSON.parse(candidates[0].content.parts[0].text)).toEqual({ route: 'flash', score: 3 });
});

test("a request that offers only Google's search plays no script", async () => {
  const body = { contents: [{ parts: [{ text: refusal }] }], tools: [{ googleSearch: {} }] };
  const { candidates } = await (await post(`${url}/v1beta/models/m:generateContent`, body)).json();
  expect(candidates[0].content.parts).toEqual([{ text: 'Scripted reply' }]);
});
