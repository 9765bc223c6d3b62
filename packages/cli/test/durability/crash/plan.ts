import { createHash } from 'node:crypto';
import { script } from '@harness-runtime/scripted-model';

/** A turn that is cut more often than this is given up. */
const STOPS = 3;
const MOCK_CONVERSATIONS = 3;
/** By the seed, in each 16 rounds. They cost several times as much as the built-in agent, which has every third round. */
const REAL_ROUNDS = { 0: 'codex', 2: 'claude-code' };
const POLICY = { default: 'ask', rules: [{ kind: 'fetch', decision: 'allow' }] };

/** Whole numbers below a bound, the same for the same seed. */
function seeded(seed) {
  let drawn = 0;
  return (bound) => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % bound;
}

/** Every choice is made before the round begins, so the order of replies changes none. */
export function planRound(seed) {
  const below = seeded(seed);
  const agent = REAL_ROUNDS[seed % 16] ?? (seed % 3 === 1 ? 'agent' : undefined);
  const conversations = Array.from({ length: MOCK_CONVERSATIONS }, (_, index) => ({
    answersLate: index === 0,
    turns: Array.from({ length: STOPS }, () => mockTurn(below)),
  }));
  if (agent) conversations.push({ answersLate: false, turns: [commandTurn(agent, below)] });
  const stops = Array.from({ length: STOPS }, (_, index) => ({
    signal: below(20) === 0 ? 'SIGTERM' : 'SIGKILL',
    inRecovery: index > 0 && below(8) === 0,
    afterEvents: 1 + below(agent ? 16 : 36),
    afterMs: below(8),
  }));
  return {
    agent,
    stops,
    conversations: conversations.map((plan, index) => ({ ...plan, idempotencyKey: `${seed}-${index}` })),
  };
}

function recoveryOf(below) {
  return [undefined, undefined, undefined, undefined, 'safe', 'always', 'always', 'never'][below(8)];
}

function mockTurn(below) {
  const steps = [
    () => ({ text: 'word ', repeat: 1 + below(8), delayMs: 1 + below(40) }),
    () => ({ text: 'burst é\u2028'.repeat(20), repeat: 1 + below(100) }),
    () => ({ sleepMs: below(300) }),
    () => ({ tool: { name: 'look', kind: 'fetch', output: 'seen' } }),
    () => ({ tool: { name: 'shell', kind: 'execute', input: { command: `make ${below(3)}` } } }),
    () => ({ approval: { title: 'May I?' } }),
  ];
  const played = Array.from({ length: 3 + below(4) }, () => steps[below(steps.length)]());
  const config = { policy: POLICY, recovery: recoveryOf(below), options: { script: played } };
  return {
    request: { providerId: 'mock', input: 'go', config },
    approves: below(4) > 0,
    cancelAt: below(8) === 0 ? 1 + below(10) : undefined,
  };
}

/** Each command leaves its number in the file `runs`. The first also leaves a process in a session of its own. */
function commandTurn(providerId, below) {
  const commands = [1, 2, 3].map(
    (number) =>
      `echo ${number} >> runs; echo result-${number}${number === 1 ? '; setsid sleep 600 >/dev/null 2>&1 &' : ''}`,
  );
  const steps = commands.map((run) => ({ say: 'Now the next one.', delayMs: 1 + below(15), run }));
  const config = { policy: { default: below(4) === 0 ? 'ask' : 'allow' }, recovery: recoveryOf(below) };
  return {
    request: { providerId, input: script(...steps, { say: 'The last gave {{result}}' }), config },
    commands,
    approves: true,
  };
}
