import { createOpenAI } from '@ai-sdk/openai';
import { script } from '@harness-runtime/scripted-model';
import { streamText } from 'ai';
import OpenAI, { toFile } from 'openai';
import { expect, test } from 'vitest';
import { SLOW, startRealService } from './durability/real-harnesses.ts';
import { ADMIN_KEY, ALLOW } from './durability/service.ts';

const ENDLESS = script({ say: 'This never ends. ', hang: true });
const executionOf = ({ id }) => ({ id: id.replace('resp_', 'exec_') });
const responseIdOf = ({ id }) => id.replace('exec_', 'resp_');

test.for(['claude-code', 'codex'])('the OpenAI clients drive %s', SLOW, async (providerId) => {
  // The setting matters only on a machine that has no sandbox.
  const service = await startRealService({ uhp: { allowUnsandboxed: true } });
  const connection = { baseURL: `${service.url}/uhp/v1`, apiKey: ADMIN_KEY };
  const openai = new OpenAI(connection);
  const resume = async ({ id }, after) =>
    Array.fromAsync(await openai.responses.retrieve(id, { stream: true, starting_after: after }));

  // One session takes every turn, so that the harness stays warm.
  const upload = await openai.files.create({
    file: await toFile(Buffer.from('quince\n'), 'word.txt'),
    purpose: 'user_data',
  });
  const copy = script({ run: 'cat word.txt word.txt > twice.txt' }, { say: 'Copied.' });
  const content = [
    { type: 'input_text', text: `Remember medlar. ${copy}` },
    { type: 'input_file', file_id: upload.id },
  ];
  const created = await openai.responses.create({
    metadata: { harness_id: providerId },
    input: [{ role: 'user', content }],
  });
  expect(created).toMatchObject({
    status: 'completed',
    output_text: 'Copied.',
    usage: { input_tokens: 200 },
  });
  expect(created.output.map(({ type }) => type)).toEqual([
    'function_call',
    'function_call_output',
    'message',
  ]);
  const [{ file_id, container_id, filename }] = created.output.at(-1).content[0].annotations;
  const artifact = await openai.containers.files.content.retrieve(file_id, { container_id });
  expect([filename, await artifact.text()]).toEqual(['twice.txt', 'quince\nquince\n']);

  const stream = openai.responses.stream({
    previous_response_id: created.id,
    input: script({ say: 'The word is ' }, { recall: 'medlar' }),
  });
  // The client goes on changing the objects that it hands out.
  const events = [];
  const snapshots = [];
  stream.on('event', (event) => events.push(structuredClone(event)));
  stream.on('response.output_text.delta', ({ output_index, snapshot }) => {
    snapshots[output_index] = snapshot;
  });
  const streamed = await stream.finalResponse();
  expect(streamed.output_text).toBe('The word is remembered');
  expect(snapshots).toEqual(streamed.output.map(({ content }) => content[0].text));
  expect(streamed.metadata.session_id).toBe(created.metadata.session_id);
  expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);

  const { textStream, providerMetadata } = streamText({
    model: createOpenAI(connection).responses(streamed.model),
    prompt: script({ say: 'From the other client.' }),
    providerOptions: { openai: { previousResponseId: streamed.id } },
  });
  expect((await Array.fromAsync(textStream)).join('')).toBe('From the other client.');

  const background = await openai.responses.create({
    previous_response_id: (await providerMetadata).openai.responseId,
    input: ENDLESS,
    background: true,
  });
  expect(background.status).toBe('in_progress');
  let dropped: number;
  for await (const event of await openai.responses.retrieve(background.id, { stream: true })) {
    dropped = event.sequence_number;
    if (event.type === 'response.output_text.delta') break;
  }
  expect((await openai.responses.retrieve(background.id)).status).toBe('in_progress');
  const rest = resume(background, dropped);
  const { conversationId } = await service.client.cancelExecution(executionOf(background).id);
  expect((await rest)[0].sequence_number).toBe(dropped + 1);
  expect((await rest).at(-1)).toMatchObject({ type: 'response.failed', response: { status: 'cancelled' } });

  const native = await service.submit({ conversationId, providerId, input: ENDLESS, config: ALLOW });
  await service.until(native, 'output.text.delta');
  await openai.responses.cancel(responseIdOf(native));
  expect((await service.finish(native)).state).toBe('cancelled');
  expect(await openai.responses.retrieve(responseIdOf(native))).toMatchObject({
    status: 'cancelled',
    output_text: expect.stringMatching(/^This/),
    metadata: { session_id: created.metadata.session_id },
  });

  await service.crashAndRestart();
  expect(await resume(streamed, 2)).toEqual(events.slice(3));
  expect(await resume(background, dropped)).toEqual(await rest);
});
