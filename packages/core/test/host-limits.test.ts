import { ProtocolError } from '@harness-runtime/protocol';
import { expect, test } from 'vitest';
import { aborted, manifestOf, say, setUp } from './support.ts';

const details = { limit: 'sandbox.limits.memoryMb', value: 64 };
const FAILED = { state: 'failed', error: { code: 'LIMIT_EXCEEDED', message: 'Too much memory.', details } };
const noticesOf = ({ events }) => events.filter(({ type }) => type === 'notice').map(({ data }) => data);

/** A session whose `isOver` is set passes its limit when it is next checked, and at once by `pass`. */
async function setUpLimited({ failsToOpen = false } = {}) {
  const sessions = [];
  async function enter(scope) {
    const passed = new AbortController();
    const pass = () => passed.abort(new ProtocolError('LIMIT_EXCEEDED', 'Too much memory.', { details }));
    const limits = { passed: passed.signal, check: async () => void (session.isOver && pass()) };
    const backgroundPrograms = () => (passed.signal.aborted ? [] : [...session.running]);
    const session = {
      scope,
      workspace: '/w',
      running: [],
      pass,
      limits,
      backgroundPrograms,
      close: async () => {},
    };
    sessions.push(session);
    return session;
  }
  function open({ host }) {
    host.isOver = failsToOpen;
    if (failsToOpen) throw new ProtocolError('PROVIDER_UNAVAILABLE', 'It died as it started.');
    return {
      async run(turn) {
        await say(turn, 'Working.');
        if (turn.input.includes('serve')) host.running.push('vite');
        if (turn.input.includes('hog')) host.isOver = true;
        if (turn.input.includes('die')) throw new Error('It was killed.');
        if (turn.input === 'hang') await aborted(turn.signal);
      },
    };
  }
  const provider = { manifest: manifestOf('test'), open };
  return { sessions, ...(await setUp(undefined, { host: { enter }, provider })) };
}

test('a turn that passes a limit is stopped, and the next has a new session', async () => {
  const { start, until, finish, complete, sessions } = await setUpLimited();
  const execution = await start({ input: 'hang' });
  await until(execution, 'output.text.delta');
  sessions[0].pass();
  expect(await finish(execution)).toMatchObject(FAILED);
  const next = await complete();
  expect([next.state, noticesOf(next), sessions.length]).toEqual(['succeeded', [], 2]);
  expect(sessions[0].scope.tenant).toBe('default');
});

test.each(['hog', 'hog and die'])(
  'a turn that ends before that is seen fails for it too: %s',
  async (input) => {
    const { complete } = await setUpLimited();
    expect(await complete({ input })).toMatchObject(FAILED);
  },
);

test('so does a turn whose harness could not start within the limit', async () => {
  const { complete } = await setUpLimited({ failsToOpen: true });
  expect(await complete()).toMatchObject(FAILED);
});

test.each([
  ['serve', (session) => session.pass(), /Too much memory\..*background: vite\./],
  ['serve', (session) => Object.assign(session, { isOver: true }), /Too much memory\..*background: vite\./],
  ['go', (session) => session.pass(), /after the last turn: Too much memory\.$/],
])('a limit that is passed between turns is told once, by a notice (%#)', async (input, pass, words) => {
  const { complete, sessions } = await setUpLimited();
  await complete({ input });
  pass(sessions[0]);
  const next = await complete();
  expect(next.state).toBe('succeeded');
  expect(noticesOf(next)).toEqual([{ code: 'BACKGROUND_STOPPED', message: expect.stringMatching(words) }]);
  expect(noticesOf(await complete())).toEqual([]);
});
