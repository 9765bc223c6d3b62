import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { script } from '../src/index.ts';
import { chatBody, post, schemaWith, startForFile, user } from './support.ts';

const model = await startForFile({ strict: true });
const anthropic = new Anthropic({ baseURL: model.url, apiKey: 'key' });
const openAi = new OpenAI({ baseURL: `${model.url}/v1`, apiKey: 'key' });
const COMMAND = 'echo "😀😀😀"';
const PROMPT = script({ think: 'Hm.', run: COMMAND }, { say: 'Done.' });

test('Anthropic: its thinking is taken back whole, and demanded', async () => {
  const tools = [{ name: 'bash', input_schema: schemaWith('command') }];
  const ask = (messages, thinking = { type: 'adaptive' }) =>
    anthropic.messages.stream({
      model: 'm',
      max_tokens: 2000,
      thinking,
      tools,
      messages: [user(PROMPT), ...messages],
    });
  const pieces = [];
  const { content } = await ask([])
    .on('inputJson', (piece) => pieces.push(piece))
    .finalMessage();
  const [thought, call] = content;
  expect([thought.thinking, call.input, pieces.length]).toEqual(['Hm.', { command: COMMAND }, 3]);
  const goOn = (...blocks) =>
    ask([
      { role: 'assistant', content: blocks },
      user([{ type: 'tool_result', tool_use_id: call.id }]),
    ]).finalText();
  expect(await goOn(thought, call)).toBe('Done.');
  await expect(goOn(call)).rejects.toMatchObject({
    status: 400,
    error: { error: { type: 'invalid_request_error' } },
  });
  expect(model.requests.at(-1).refusal).toContain('cannot be modified');
  const unasked = await ask([], { type: 'disabled' }).finalMessage();
  expect(unasked.content).toMatchObject([{ type: 'tool_use' }]);
});

test('Responses: its reasoning is hidden unless asked for, and taken back', async () => {
  const tools = [{ type: 'function', name: 'bash', parameters: schemaWith('command') }];
  const request = (...input) => ({ model: 'm', store: false, tools, input: [user(PROMPT), ...input] });
  const events = await Array.fromAsync(await openAi.responses.create({ ...request(), stream: true }));
  expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);
  const [reasoning, call] = events.at(-1).response.output;
  const pieces = events.flatMap(({ delta }) => delta ?? []);
  expect([reasoning.summary, pieces.length, pieces.join('')]).toEqual([[], 3, call.arguments]);
  const result = { type: 'function_call_output', call_id: call.call_id, output: '' };
  expect((await openAi.responses.create(request(reasoning, call, result))).output_text).toBe('Done.');
  await expect(openAi.responses.create(request(call, result))).rejects.toThrow(
    "its required 'reasoning' item",
  );
});

test('Chat Completions: the pieces of a call join up', async () => {
  const stream = openAi.chat.completions.stream(chatBody([user(PROMPT)]));
  const pieces = [];
  stream.on('tool_calls.function.arguments.delta', (event) => pieces.push(event.arguments_delta));
  const [call] = (await stream.finalMessage()).tool_calls;
  expect([JSON.parse(call.function.arguments), pieces.filter(Boolean).length]).toEqual([
    { command: COMMAND },
    3,
  ]);
});

test('Gemini: its call is signed, and the signature is demanded', async () => {
  const tools = [{ functionDeclarations: [{ name: 'bash', parameters: schemaWith('command') }] }];
  const ask = async (...contents) => {
    const body = { tools, contents: [{ role: 'user', parts: [{ text: PROMPT }] }, ...contents] };
    return (await post(`${model.url}/v1beta/models/gemini-3.8-flash:generateContent`, body)).json();
  };
  const { content } = (await ask()).candidates[0];
  const result = { role: 'user', parts: [{ functionResponse: { name: 'bash', response: {} } }] };
  expect((await ask(content, result)).candidates[0].content.parts).toEqual([{ text: 'Done.' }]);
  const unsigned = { ...content, parts: content.parts.map(({ functionCall }) => ({ functionCall })) };
  expect((await ask(unsigned, result)).error).toMatchObject({ code: 400, status: 'INVALID_ARGUMENT' });
});
