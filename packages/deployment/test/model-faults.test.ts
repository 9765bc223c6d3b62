import { ProtocolError } from '@harness-runtime/protocol';
import { describe, expect, test, vi } from 'vitest';
import { aborted, manifestOf, say, setUp, shell, useFakeClock } from '../../core/test/support.ts';
import { CallWatch } from '../src/gateway/model-watch.ts';

const ANSWER = {};
const TOOL_CALL = { callsTool: true };
const SIDE = { hasTools: false, thread: 'title' };
const SUBAGENT = { thread: 'subagent' };
const fault = (kind, more = {}) => ({ fault: { kind, ...more } });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const noticesOf = ({ events }) => events.filter(({ type }) => type === 'notice').map(({ data }) => data.code);

/** A runtime whose gateway sees what `run` passes to `call`. Each of its fields is of the outline or of the ending. */
async function behindGateway(run, { limits, open } = {}) {
  let watch: CallWatch;
  const gateway = {
    nameEndpoints: async () => [],
    serves: async () => true,
    listModels: async () => [],
    admit: async () => {},
    async begin(begun) {
      watch = new CallWatch(begun);
      return {
        endpoint: { api: 'openai', baseUrl: 'unused', apiKey: '' },
        watch,
        report() {},
        end: async () => watch.end(),
      };
    },
  };
  const call = (fields) =>
    watch.begin({ endpointId: 'acme', model: 'm', hasTools: true, thread: 'lead', size: 10, ...fields })(
      fields,
    );
  const providers = [
    {
      manifest: manifestOf('test', ['policy.enforce', 'output.structured', 'conversation.continuity']),
      open: (context) => open?.(context, call) ?? { run: (turn) => run(turn, call) },
    },
    { manifest: manifestOf('spare'), open: () => ({ run: (turn) => say(turn, 'spare') }) },
  ];
  return setUp(undefined, { gateway, providers, limits });
}

/** A harness that makes these calls until it is stopped, and then ends as it is told. */
async function outcome(calls, { thrown, config } = {}) {
  let made = 0;
  const { complete } = await behindGateway((turn, call) => {
    for (const fields of calls) {
      if (turn.signal.aborted) break;
      made++;
      call(fields);
    }
    if (thrown) throw thrown;
  });
  const execution = await complete({ config });
  return { ...execution, made, result: execution.error?.code ?? execution.providerId };
}

const CODES = Object.entries({
  auth: 'MODEL_AUTH',
  'no-credit': 'MODEL_NO_CREDIT',
  'rate-limit': 'MODEL_RATE_LIMITED',
  unavailable: 'MODEL_UNAVAILABLE',
  unreachable: 'MODEL_UNAVAILABLE',
  empty: 'MODEL_UNAVAILABLE',
  window: 'CONTEXT_EXCEEDED',
  refusal: 'MODEL_REFUSED',
  rejected: 'MODEL_REJECTED',
  cut: 'OUTPUT_TRUNCATED',
});
const WRONG_WORDS = new ProtocolError('MODEL_UNAVAILABLE', 'Check its URL.');

describe.each(CODES)('%s', (kind, code) => {
  test.each([undefined, WRONG_WORDS, new Error('exit 1')])(
    `is ${code} when the harness ends with %s`,
    async (thrown) => {
      for (const calls of [[TOOL_CALL, fault(kind)], [fault(kind), SIDE], [{ ...SIDE, ...fault(kind) }]]) {
        const { error } = await outcome(calls, { thrown });
        expect(error).toMatchObject({ code, details: { endpointId: 'acme', model: 'm' } });
        expect(error.message).toContain('"acme"');
      }
    },
  );

  test('fails no good turn from a side call, or from a subagent', async () => {
    const [side, subagent] = [SIDE, { ...SUBAGENT, model: 'small' }].map((call) => ({
      ...call,
      ...fault(kind),
    }));
    for (const calls of [
      [side, ANSWER],
      [ANSWER, side],
      [TOOL_CALL, subagent, ANSWER],
      [ANSWER, subagent],
    ])
      expect((await outcome(calls)).result).toBe('test');
  });

  test('starts a fallback only if the endpoint is at fault', async () => {
    const { result } = await outcome([fault(kind)], { config: { fallbacks: ['spare'] } });
    expect(result).toBe(/AUTH|CREDIT|RATE|UNAVAILABLE/.test(code) ? 'spare' : code);
  });
});

test.each([
  [
    'a subagent answers after the agent failed',
    [TOOL_CALL, SUBAGENT, fault('refusal'), SUBAGENT],
    undefined,
    'MODEL_REFUSED',
  ],
  ['the agent changes its model after a refusal', [fault('refusal'), { thread: 'new' }], undefined, 'test'],
  [
    'the agent fails after compacting',
    [TOOL_CALL, SIDE, { thread: 'new', ...fault('empty') }],
    undefined,
    'MODEL_UNAVAILABLE',
  ],
  ['the agent recovers by compacting', [fault('window'), SIDE, { thread: 'new' }], undefined, 'test'],
  ['the model ends with nothing to add', [TOOL_CALL, { isBlank: true }], undefined, 'test'],
  ['the model says nothing at all', [SIDE, { isBlank: true }], undefined, 'MODEL_UNAVAILABLE'],
  ['a summary fails', [TOOL_CALL, { ...SIDE, ...fault('no-credit') }], WRONG_WORDS, 'MODEL_NO_CREDIT'],
  [
    'the harness crashes after a failed title',
    [TOOL_CALL, { ...SIDE, ...fault('auth') }],
    new Error('x'),
    'PROVIDER_ERROR',
  ],
  ['the harness blames a model that answered', [fault('rate-limit'), ANSWER], WRONG_WORDS, 'PROVIDER_ERROR'],
  ['no call reaches the gateway', [], WRONG_WORDS, 'MODEL_UNAVAILABLE'],
  [
    'the harness reaches a limit',
    [fault('rate-limit')],
    new ProtocolError('LIMIT_EXCEEDED', 'x'),
    'LIMIT_EXCEEDED',
  ],
])('when %s', async (_, calls, thrown, expected) => {
  expect((await outcome(calls, { thrown })).result).toBe(expected);
});

test.each([
  ['a bad key', () => fault('auth', { status: 401 }), 1],
  ['no credit', () => fault('no-credit'), 1],
  ['empty replies', () => fault('empty'), 12],
  ['replies with nothing in them', () => ({ isBlank: true }), 12],
  ['empty side calls', () => ({ ...SIDE, ...fault('empty') }), 12],
  ['a full window after each summary', (index) => (index % 2 ? SIDE : fault('window')), 23],
  ['refusals in ever new threads', (index) => ({ thread: `${index}`, ...fault('refusal') }), 50],
  ['answers with no reason to stop', () => ANSWER, 25],
  ['an outage', () => fault('unavailable'), 100],
])('a harness that never gives up on %s is stopped', async (_, make, count) => {
  expect(await outcome(times(500, make))).toMatchObject({ state: 'failed', made: count });
});

test.each([
  ['thirty retries', times(30, () => fault('rate-limit', { retryAfterMs: 35_000 }))],
  [
    'ten subagents that retry side by side',
    times(200, (index) => ({ thread: `${index % 10}`, ...fault('unavailable') })),
  ],
  ['dropping one message at a time', times(80, (index) => ({ size: 1000 - index, ...fault('window') }))],
  [
    'a title that fails at every step',
    times(80, (index) => (index % 2 ? TOOL_CALL : { ...SIDE, ...fault('rejected') })),
  ],
  ['a hook that sends it back to work', times(200, (index) => (index % 2 ? TOOL_CALL : ANSWER))],
  ['a 403', [fault('auth', { status: 403 })]],
])('the harness is left to outlast %s', async (_, calls) => {
  expect((await outcome([...calls, ANSWER])).state).toBe('succeeded');
});

test.each([
  [fault('unavailable'), 2],
  [fault('rate-limit', { retryAfterMs: 35_000 }), 1],
  [{ ...SIDE, ...fault('unavailable') }, 3],
])('a waiting fallback takes over from %j after %i calls', async (fields, made) => {
  const config = { fallbacks: ['spare'] };
  expect(
    await outcome(
      times(20, () => fields),
      { config },
    ),
  ).toMatchObject({ result: 'spare', made });
});

test('a fallback that can no longer start does not cut the retries short', async () => {
  const { complete } = await behindGateway(async (turn, call) => {
    await turn.requestApproval(shell('ls'));
    for (const fields of [...times(5, () => fault('unavailable')), ANSWER]) call(fields);
  });
  const config = { fallbacks: ['spare'], policy: { default: 'allow' } };
  expect(await complete({ config })).toMatchObject({ state: 'succeeded', providerId: 'test' });
});

test('a retry that only the harness knows of keeps its notice', async () => {
  const { complete } = await behindGateway((turn) =>
    turn.emit({ type: 'notice', data: { code: 'MODEL_RETRY', message: 'Timed out.' } }),
  );
  expect(noticesOf(await complete())).toEqual(['MODEL_RETRY']);
});

test('a retry has one notice, and the wait that the endpoint asks for is no silence', async () => {
  useFakeClock();
  const waiting = Promise.withResolvers();
  const { start, finish } = await behindGateway(
    async (turn, call) => {
      call(fault('rate-limit', { status: 429, retryAfterMs: 35_000 }));
      for (const message of ['In its own words.', 'And again.'])
        await turn.emit({ type: 'notice', data: { code: 'MODEL_RETRY', message } });
      waiting.resolve(turn.signal);
      await aborted(turn.signal);
    },
    { limits: { maxSilenceMs: 10_000 } },
  );
  const started = await start();
  const signal = await waiting.promise;
  await vi.advanceTimersByTimeAsync(36_000);
  expect(signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(20_000);
  const { error, events } = await finish(started);
  expect(error.details.limit).toBe('maxSilenceMs');
  expect(events.filter(({ type }) => type === 'notice').map(({ data }) => data.message)).toEqual([
    expect.stringMatching(/"acme" limited the rate \(429.*35 s/),
  ]);
});

test.each([
  ['goes on with', 20, ['{"a":', '1', '}'], '{"a":1}'],
  ['asks again for', 10, ['{"a":', '{"a":', '{"a":1}'], '{"a":1}'],
])('finalOutput is whole when the harness %s a cut answer', async (_, growth, pieces, whole) => {
  const { complete } = await behindGateway(async (turn, call) => {
    for (const [index, text] of ['Looking.', ...pieces].entries()) {
      const isCut = index > 0 && index < pieces.length;
      call({ size: 10 + index * (growth - 10), ...(isCut && { ...fault('cut'), lastWords: text }) });
      await turn.emit({ type: 'output.text.done', data: { messageId: `m${index}`, text } });
    }
  });
  const execution = await complete({ config: { outputSchema: { type: 'object' } } });
  expect(execution).toMatchObject({ finalOutput: whole, result: { a: 1 } });
});

test('a provider can say itself that a message goes on, as one that relays another server does', async () => {
  const { complete } = await setUp(async (turn) => {
    for (const text of ['One ', 'two'])
      await turn.emit({ type: 'output.text.done', data: { messageId: text, text, continues: true } });
  });
  expect((await complete()).finalOutput).toBe('One two');
});

describe('after a refused turn', () => {
  /** A harness whose history is its resume token, on a model that refuses a request with the word "poison". */
  async function conversation(kind, { mends = false, status } = {}) {
    const sent = [];
    const { complete } = await behindGateway(undefined, {
      open: ({ resumeToken }, call) => ({
        resumed: resumeToken !== undefined,
        isAlive: () => false,
        async run(turn) {
          const history = mends ? resumeToken?.replaceAll('poison', '') : resumeToken;
          const request = `${history ?? 'native'} ${turn.prompt}`;
          sent.push(request);
          await turn.saveResumeToken(request);
          call(request.includes('poison') ? fault(kind, { status }) : ANSWER);
          await say(turn, 'Done.');
        },
      }),
    });
    await complete({ input: 'first' });
    return { sent, send: (input) => complete({ input }) };
  }
  const LONG = `${'x'.repeat(9000)} poison`;

  test.each(['window', 'refusal', 'rejected'])(
    'for %s, the next turn works and knows the earlier ones',
    async (kind) => {
      const { send, sent } = await conversation(kind);
      expect((await send(kind === 'refusal' ? 'poison' : LONG)).state).toBe('failed');
      expect(sent).toHaveLength(2);
      const next = await send('hi');
      expect([next.state, ...noticesOf(next)]).toEqual(['succeeded', 'HISTORY_RESET', 'CONTEXT_RESTATED']);
      expect(sent.at(-1)).toContain('> first');
      expect(noticesOf(await send('more'))).toEqual([]);
    },
  );

  test('a transcript that is refused too is left out', async () => {
    const { send, sent } = await conversation('window');
    await send('poison');
    expect((await send('hi')).state).toBe('succeeded');
    expect(sent.at(-1)).toBe('native hi');
  });

  test('a harness that mends its own history keeps it, even through a second bad prompt', async () => {
    const { send, sent } = await conversation('refusal', { mends: true });
    await send('poison');
    expect((await send('poison again')).error.code).toBe('MODEL_REFUSED');
    expect(noticesOf(await send('hi'))).toEqual([]);
    expect(sent.at(-1)).toMatch(/^native first +again hi$/);
  });

  test('an unknown model costs no history', async () => {
    const { send } = await conversation('rejected', { status: 404 });
    await send('poison');
    expect(noticesOf(await send('hi'))).toEqual([]);
  });
});
