import { createOpenAI } from '@ai-sdk/openai';
import { streamText } from 'ai';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answering, eventsOf, framesOf, servePlayer, steps, textOf } from './responses-support.ts';

const HANG = steps({ say: 'begun' }, { hang: true });
const PLAYER = { harness_id: 'player' };
const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r', '"', '\u2028', '😀'), minLength: 1 });
const delta = (emit) =>
  fc.record({ emit: fc.constant(emit), data: fc.record({ messageId: fc.constantFrom('x', 'y'), text }) });
const step = fc.oneof(
  fc.record({ say: fc.array(text, { minLength: 1, maxLength: 3 }) }),
  delta('output.text.delta'),
  delta('output.reasoning.delta'),
  fc.record({ run: text, callId: fc.constantFrom('c', 'd') }),
  fc.record({ ask: fc.tuple(fc.record({ id: fc.constant('q'), text })) }),
);
// Only a tool call waits for the opening snapshot, so a write without one may go unseen.
const ending = fc.constantFrom([], [], [{ fail: 'broken' }], [{ run: 'a' }, { write: 'a', text: 'a' }]);

/** Two runs differ in the ids that the server makes up, and in nothing else. */
const withoutIds = (output) =>
  JSON.stringify(output).replace(/\b(msg|rs|fc|fco|inreq|cntr|file)_[a-z\d_]+/g, '$1');

/** The output as a client builds it from nothing but the items' beginnings and their deltas. */
function rebuild(events) {
  const items = [];
  for (const { type, output_index: index, item, delta } of events) {
    if (type === 'response.output_item.added') items.push({ id: item.id, text: '', isDone: false });
    if (index !== undefined) expect(items[index].isDone).toBe(false);
    if (delta !== undefined) items[index].text += delta;
    if (type === 'response.output_item.done') items[index].isDone = true;
  }
  return items;
}

test('streamed and blocking calls give the same output, which the openai client accumulates', async () => {
  const { run, replay, openai, ok } = await servePlayer();
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 1, maxLength: 8 }),
    ending,
    async (list, end) => {
      const input = steps(...list, ...end);
      let [blocking, streaming] = [[input], [input, { metadata: PLAYER }]];
      for (;;) {
        const stream = openai.responses.stream({ input: streaming[0], ...streaming[1] });
        const [events, blocked] = await Promise.all([Array.fromAsync(stream), run(...blocking)]);
        const streamed = await ok('GET', `/v1/responses/${(await stream.finalResponse()).id}`);
        expect([streamed.status, withoutIds(streamed.output)]).toEqual([
          blocked.status,
          withoutIds(blocked.output),
        ]);
        expect(events.at(-1).response.output).toEqual(streamed.output);
        expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);
        expect(rebuild(events)).toEqual(
          streamed.output.map(({ id, content, summary, arguments: given }) => ({
            id,
            text: (content ?? summary)?.[0].text ?? given ?? '',
            isDone: true,
          })),
        );
        expect(events).toMatchObject(await replay(streamed.id));
        if (blocked.status !== 'incomplete') return;
        [blocking, streaming] = [answering(blocked, 'so'), answering(streamed, 'so')];
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 20 });
});

test('a dropped stream resumes where it broke off, with the same numbers after a restart', async () => {
  const { stream, replay, ok, close, dataDir } = await servePlayer();
  const heard = [];
  for await (const event of framesOf(await stream(HANG))) {
    if (event.type) heard.push(event);
    if (event.delta) break;
  }
  const { id } = heard[0].response;
  const running = await ok('GET', `/v1/responses/${id}`);
  expect([running.status, textOf(running)]).toEqual(['in_progress', 'begun']);
  const last = heard.at(-1).sequence_number;
  const resuming = replay(id, `&starting_after=${last}`);
  await ok('POST', `/v1/responses/${id}/cancel`);
  const rest = await resuming;

  await close();
  const restarted = await servePlayer({ dataDir });
  expect(await restarted.replay(id)).toEqual([...heard, ...rest]);
  expect(await restarted.replay(id, '&starting_after=0', { 'last-event-id': `${last}` })).toEqual(rest);
  expect(await restarted.replay(id, '&starting_after=999')).toEqual([]);
  expect((await restarted.json('GET', `/v1/responses/${id}?stream=true&starting_after=x`)).status).toBe(400);
  const { responses } = restarted.openai;
  expect(await Array.fromAsync(await responses.retrieve(id, { stream: true, starting_after: last }))).toEqual(
    rest,
  );
  expect(await responses.stream({ response_id: id, starting_after: last }).finalResponse()).toMatchObject({
    status: 'cancelled',
    output_text: 'begun',
  });
});

test('the AI SDK streams text past tool calls and citations, and goes on from its own messages', async () => {
  const { baseURL, key, seen } = await servePlayer();
  const model = createOpenAI({ baseURL, apiKey: key, headers: { 'x-harness-id': 'player' } }).responses(
    'small',
  );
  const errors = [];
  const ask = (messages) => streamText({ model, messages, onError: ({ error }) => void errors.push(error) });
  const content = steps(
    { emit: 'output.reasoning.delta', data: { messageId: 'm', text: 'Hm.' } },
    { run: 'ls' },
    { write: 'a.txt', text: 'a' },
    { say: ['Good ', 'day.'] },
  );
  const first = ask([{ role: 'user', content }]);
  expect((await Array.fromAsync(first.textStream)).join('')).toBe('Good day.');

  const past = [{ role: 'user', content: 'Hi.' }, ...(await first.response).messages];
  expect(await ask([...past, { role: 'user', content: 'Again.' }]).text).toBe('Again.');
  expect(seen[1].prompt).toContain('[assistant]\n> Good day.');
  expect(errors).toEqual([]);
});

test("a harness's feed catches up on what runs, follows what starts, and shows nothing else", async () => {
  const { run, send, asTenant, stream } = await servePlayer();
  await run('over');
  let running = {};
  for await (const event of framesOf(await stream(HANG))) {
    running = event.response ?? running;
    if (event.delta) break;
  }
  const frames = [];
  let fresh = [];
  for await (const frame of framesOf(await send('GET', '/v1/harnesses/chrn__player/events'))) {
    if (frame === ': connected') {
      await (await asTenant('stranger')).ok('POST', '/v1/responses', { input: 'x', metadata: PLAYER });
      await run('elsewhere', { metadata: { harness_id: 'mock' } });
      fresh = await eventsOf(stream('fresh'));
    }
    if (frame.event) frames.push(frame);
    if (frame.event?.type === 'response.completed') break;
  }
  const {
    [running.id]: replayed,
    [fresh[0].response.id]: live,
    ...others
  } = Object.groupBy(frames, (frame) => frame.response_id);
  expect(others).toEqual({});
  expect(replayed.at(-1)).toMatchObject({
    replay: true,
    session_id: running.metadata.session_id,
    event: { delta: 'begun' },
  });
  expect(live.map(({ event }) => event)).toEqual([
    { type: 'harness.turn.started', user_text: 'fresh', response_id: fresh[0].response.id },
    ...fresh,
  ]);
  expect(live.filter(({ replay }) => replay)).toEqual([]);
});
