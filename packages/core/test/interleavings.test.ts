import { foldEvents, isTerminalEvent } from '@harness-runtime/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMemoryStore, createRuntime } from '../src/index.ts';
import { manifestOf, say, shell } from './support.ts';

const CONCURRENCY = 2;
const tick = () => new Promise((resolve) => setImmediate(resolve));
const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name)));

const scenarios = fc.record({
  executions: fc.array(
    fc.record({
      conversation: fc.nat(2),
      steps: fc.array(
        weighted({ emit: 5, tick: 3, approval: 3, parallelApproval: 3, question: 1, takeBack: 1, throw: 1 }),
        {
          maxLength: 8,
        },
      ),
    }),
    { minLength: 1, maxLength: 5 },
  ),
  moves: fc.array(fc.tuple(weighted({ tick: 8, approve: 4, deny: 2, cancel: 1, disconnect: 3 }), fc.nat()), {
    minLength: 10,
    maxLength: 80,
    size: 'max',
  }),
  storeDelays: fc.array(fc.nat(2), { minLength: 1, maxLength: 7 }),
});

/** Commits in the order of the calls, each after a few ticks, so that every race has room to happen. */
function laggingStore(delays) {
  const store = createMemoryStore();
  let calls = 0;
  let last = Promise.resolve();
  const append = (...parameters) => {
    const delay = delays[calls++ % delays.length];
    const appended = last.then(async () => {
      for (let waited = 0; waited < delay; waited++) await tick();
      return store.append(...parameters);
    });
    last = appended.catch(() => {});
    return appended;
  };
  return { ...store, append };
}

function scriptedProvider(observed) {
  const active = new Set();
  const open = ({ conversationId }) => ({
    async run(turn) {
      const seen = { emitted: '', ran: [], active: true };
      observed.turns.set(turn.executionId, seen);
      observed.overlaps ||= active.has(conversationId) || active.size >= CONCURRENCY;
      active.add(conversationId);
      const takenBack = new AbortController();
      try {
        for (const [at, step] of JSON.parse(turn.input).entries()) {
          const call = async () => {
            const { approved } = await turn.requestApproval(shell('x', `c${at}`), {
              signal: takenBack.signal,
            });
            if (approved) seen.ran.push(`c${at}`);
          };
          if (step === 'emit') {
            seen.emitted += `${at},`;
            await say(turn, `${at},`);
          } else if (step === 'tick') await tick();
          else if (step === 'approval') await call();
          else if (step === 'parallelApproval') call();
          else if (step === 'question') await turn.ask([{ id: 'q', text: '?' }]);
          else if (step === 'takeBack') takenBack.abort();
          else throw new Error('scripted');
        }
      } finally {
        active.delete(conversationId);
        seen.active = false;
      }
    },
  });
  return { manifest: manifestOf('test'), open };
}

/** Follows one execution, and comes back by cursor each time that it is disconnected. */
function reconnectingReader(runtime, id, observed) {
  const reader = { events: [], connection: new AbortController() };
  reader.done = (async () => {
    while (!isTerminalEvent(reader.events.at(-1) ?? {})) {
      reader.connection = new AbortController();
      const { signal } = reader.connection;
      try {
        for await (const event of runtime.streamEvents(id, {
          after: reader.events.at(-1)?.sequence,
          signal,
        })) {
          reader.events.push(event);
          observed.endedWhileActive ||= isTerminalEvent(event) && observed.turns.get(id)?.active === true;
        }
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    }
  })();
  return reader;
}

async function play({ executions, moves, storeDelays }) {
  const observed = {
    turns: new Map(),
    accepted: new Map(),
    cancels: new Set(),
    overlaps: false,
    endedWhileActive: false,
  };
  const runtime = createRuntime({
    providers: [scriptedProvider(observed)],
    store: laggingStore(storeDelays),
    limits: { concurrency: CONCURRENCY },
    logger: { info() {}, error: ({ err }) => expect.unreachable(err) },
  });
  const conversations = await Promise.all([0, 1, 2].map(() => runtime.createConversation()));
  const ids = [];
  for (const { conversation, steps } of executions) {
    const request = {
      conversationId: conversations[conversation].id,
      providerId: 'test',
      input: JSON.stringify(steps),
    };
    ids.push((await runtime.startExecution(request)).id);
  }
  const readers = ids.map((id) => reconnectingReader(runtime, id, observed));

  const respond = async (approved, pick) => {
    const { actions } = await runtime.listActions({ state: 'pending' });
    const action = actions[pick % actions.length];
    if (!action) return;
    const response = action.kind === 'input' && approved ? { value: 'a' } : { approved };
    await runtime.respondToAction(action.executionId, action.id, response).then(
      () => observed.accepted.set(action.id, (observed.accepted.get(action.id) ?? new Set()).add(approved)),
      (error) => expect(error.code).toBe('ACTION_ALREADY_RESOLVED'),
    );
  };
  const cancel = async (id) => {
    if ((await runtime.cancelExecution(id)).state.startsWith('cancel')) observed.cancels.add(id);
  };

  const unawaited = [];
  for (const [move, pick] of moves) {
    if (move === 'tick') await tick();
    else if (move === 'cancel') unawaited.push(cancel(ids[pick % ids.length]));
    else if (move === 'disconnect') readers[pick % ids.length].connection.abort();
    else unawaited.push(respond(move === 'approve', pick));
  }
  await Promise.all(unawaited);
  while (readers.some(({ events }) => !isTerminalEvent(events.at(-1) ?? {})))
    await Promise.all([respond(true, 0), tick()]);
  await Promise.all(readers.map(({ done }) => done));
  return { runtime, ids, readers, observed };
}

async function checkExecution(runtime, id, reader, observed) {
  const { events } = await runtime.listEvents(id, { limit: 1000 });
  const execution = await runtime.getExecution(id);
  const dataOf = (type) => events.filter((event) => event.type === type).map(({ data }) => data);
  const { emitted = '', ran = [] } = observed.turns.get(id) ?? {};

  expect(events.map(({ sequence }) => sequence)).toEqual(events.map((_, at) => at + 1));
  expect(events.filter(isTerminalEvent)).toEqual([events.at(-1)]);
  expect(foldEvents(events)).toEqual(execution);
  expect(reader.events).toEqual(events);
  expect(
    dataOf('output.text.delta')
      .map(({ text }) => text)
      .join(''),
  ).toBe(emitted);
  expect(execution.state === 'cancelled').toBe(observed.cancels.has(id));
  expect(dataOf('tool.completed')).toHaveLength(dataOf('tool.started').length);

  const resolved = [...dataOf('action.responded'), ...dataOf('action.withdrawn')].map(
    ({ actionId }) => actionId,
  );
  expect(resolved.sort()).toEqual(
    dataOf('action.required')
      .map((action) => action.id)
      .sort(),
  );
  const { actions } = await runtime.listActions({ executionId: id });
  for (const action of actions)
    expect(observed.accepted.get(action.id)?.size).toBe(action.response ? 1 : undefined);
  const approved = actions.filter(({ response }) => response?.approved).map(({ payload }) => payload.callId);
  expect(approved).toEqual(expect.arrayContaining(ran));
  return [execution.state, ...actions.map(({ state }) => state), ...ran.map(() => 'ran')];
}

test('random interleavings of emit, cancel, respond, disconnect and throw hold the rules of the core', async () => {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(scenarios, async (scenario) => {
      const { runtime, ids, readers, observed } = await play(scenario);
      for (const [at, id] of ids.entries()) {
        for (const outcome of await checkExecution(runtime, id, readers[at], observed)) outcomes.add(outcome);
      }
      expect(observed).toMatchObject({ overlaps: false, endedWhileActive: false });
      for (const conversation of [0, 1, 2]) {
        const submitted = ids.filter((_, at) => scenario.executions[at].conversation === conversation);
        const started = [...observed.turns.keys()].filter((id) => submitted.includes(id));
        expect(started).toEqual(submitted.filter((id) => started.includes(id)));
      }
      await runtime.close();
    }),
    { seed: 20261225, numRuns: 500 },
  );
  expect([...outcomes].sort()).toEqual(['cancelled', 'failed', 'ran', 'responded', 'succeeded', 'withdrawn']);
});
