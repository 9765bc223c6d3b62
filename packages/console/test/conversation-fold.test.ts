import { foldEvents } from '@harness-runtime/sdk';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { choiceOf, retarget, settingsOf } from '../src/conversation/choice.ts';
import { MarkdownPieces } from '../src/conversation/markdown-pieces.ts';
import { Transcript } from '../src/conversation/transcript.ts';
import { describeUsage } from '../src/shared/figures.ts';
import { titleFrom, titleOf } from '../src/shared/task-of.ts';
import { logOf, RICH_TURN, SETUP_AND_CHECKS, type Timed } from './conversation-logs.ts';

const SEEDED = { seed: 8, numRuns: 100 };
const log = logOf(RICH_TURN);

function fold(events) {
  const transcript = new Transcript();
  for (const event of events) transcript.add(event);
  return transcript;
}

function piecesOf(text: string) {
  const pieces = new MarkdownPieces();
  pieces.append(text);
  return [...pieces.sealed, pieces.open];
}

describe('the transcript', () => {
  test('is the same wherever the connection is cut, and however much is sent again', () => {
    const shown = ({ rows, spans, events, plan, execution }: Transcript) => ({
      rows,
      spans,
      events,
      plan,
      execution,
    });
    fc.assert(
      fc.property(fc.nat(log.length), fc.nat(log.length), (cut, repeated) => {
        const resumed = fold([...log.slice(0, cut), ...log.slice(Math.max(0, cut - repeated))]);
        expect(shown(resumed)).toEqual(shown(fold(log)));
      }),
      SEEDED,
    );
    expect(fold(log).execution).toEqual(foldEvents(log));
  });

  test('is the same wherever a message is cut into deltas', () => {
    const fragments = [
      '\n',
      '\n\n',
      '```\n',
      '| a |\n| - |\n',
      '- item\n',
      'word '.repeat(130),
      '😀'.repeat(1501),
    ];
    const texts = fc.array(fc.constantFrom(...fragments), { minLength: 1, maxLength: 40, size: 'max' });
    const rowsOf = (deltas: string[]) =>
      fold(
        logOf(deltas.map((text): Timed => ({ type: 'output.text.delta', data: { messageId: 'm', text } }))),
      ).rows;
    fc.assert(
      fc.property(texts, fc.array(fc.nat()), (parts, places) => {
        const text = parts.join('');
        const cuts = [0, ...places.map((place) => place % text.length).sort((a, b) => a - b)];
        expect(rowsOf(cuts.map((from, index) => text.slice(from, cuts[index + 1])))).toEqual(rowsOf([text]));
      }),
      SEEDED,
    );
  });

  test("puts a subagent's rows and an answer under their call", () => {
    expect(
      fold(log)
        .rows.map(({ kind, depth }) => '>'.repeat(depth) + kind)
        .join(' '),
    ).toBe('prompt reasoning plan tool >tool >text notice tool tool >action text');
  });

  test('holds an action as pending until it is answered, and keeps streamed output', () => {
    const waiting = fold(
      log.slice(
        0,
        log.findIndex(({ type }) => type === 'action.responded'),
      ),
    );
    expect(waiting.pendingActions).toMatchObject([{ id: 'act_1' }]);
    expect(waiting.rows.at(-1)).toMatchObject({ status: 'waiting' });
    expect(fold(log).pendingActions).toEqual([]);
    expect(fold(log).rows.at(-3)).toMatchObject({ status: 'succeeded', output: '12 passed' });
  });

  test("shows added input, and a call of the application's tool as a wait for a tool", () => {
    const call = { callId: 'c', name: 'lookup', input: {} };
    const action = {
      id: 'act_1',
      executionId: 'exec_1',
      kind: 'tool',
      title: 'Call lookup',
      payload: call,
      state: 'pending',
    };
    const events = logOf([
      { type: 'run.starting', data: {} },
      { type: 'run.started', data: {} },
      { type: 'tool.started', data: { ...call, kind: 'other' } },
      { type: 'action.required', data: action },
      { type: 'input.received', data: { inputId: 'inp_1', input: 'Hurry.' }, at: 2 },
      { type: 'action.responded', data: { actionId: 'act_1', result: 'Sent.' }, at: 5 },
    ]);
    expect(fold(events.slice(0, -1)).pendingActions).toEqual([action]);
    const { rows, spans, pendingActions } = fold(events);
    expect(rows).toMatchObject([{ kind: 'prompt' }, { kind: 'tool' }, { kind: 'prompt', input: 'Hurry.' }]);
    expect([spans.at(-1)?.phase, pendingActions]).toEqual(['tools', []]);
    expect(spans.map(({ phase }) => phase)).not.toContain('person');
  });

  test('gives each second to one phase', () => {
    const seconds = {};
    for (const { phase, from, to } of fold(log).spans)
      seconds[phase] = (seconds[phase] ?? 0) + (to - from) / 1000;
    expect(seconds).toEqual({ queue: 1, start: 2, model: 9, tools: 6, person: 20 });
  });

  test('replaces only the last row of a long message for a delta', () => {
    const delta = (text: string): Timed => ({ type: 'output.text.delta', data: { messageId: 'm', text } });
    const [queued, long, short] = logOf([delta('A paragraph.\n\n'.repeat(5000)), delta('More')]);
    const transcript = fold([queued, long]);
    const before = [...transcript.rows];
    transcript.add(short);
    expect(before.length).toBeGreaterThan(100);
    expect(transcript.rows.filter((row, index) => row !== before[index])).toEqual([transcript.rows.at(-1)]);
  });
});

describe('a long message', () => {
  test.each([
    ['paragraphs', 'Some words.\n\n'],
    ['one list', '- an item\n'],
    ['one line', 'word '],
    ['one word', 'x😀'],
  ])('of %s is cut into short pieces that lose nothing', (_, unit) => {
    const pieces = piecesOf(unit.repeat(10_000));
    expect(pieces.join('')).toBe(unit.repeat(10_000));
    expect(pieces.filter((piece) => piece.length > 8000 || !piece.isWellFormed())).toEqual([]);
  });

  test.each([
    ['code', '````\n', '```\n\n# no heading\n'],
    ['a table', '| a | b |\n| - | - |\n', '| 1 | 2 |\n'],
  ])('goes on as %s after a cut', (_, head, line) => {
    const pieces = piecesOf(head + line.repeat(2000));
    expect(pieces.length).toBeGreaterThan(3);
    expect(pieces.filter((piece) => !piece.startsWith(head))).toEqual([]);
  });
});

test('a follow-up stays on the endpoint that its turn ended on, also on another harness', () => {
  const fallbacks = [{ providerId: 'codex', endpoint: 'spare', model: 'small' }];
  const previous = { providerId: 'codex', effectiveConfig: { endpoint: 'mine', model: 'large', fallbacks } };
  const next = (turn, choice = choiceOf(turn)) => settingsOf(choice, turn).config;
  expect(next(previous)).toMatchObject({ endpoint: 'mine', model: 'large' });
  expect(next({ ...previous, fallback: 0 })).toMatchObject({ endpoint: 'spare', model: 'small' });
  expect(next(previous, retarget(choiceOf(previous), 'provider:pi')).endpoint).toBe('mine');
});

test('usage that is unknown is never shown as zero', () => {
  const tokens = { inputTokens: 1200, outputTokens: 30 };
  expect(describeUsage([undefined])).toBe('usage unknown');
  expect(describeUsage([tokens])).toBe('1,200 tokens in, 30 out · cost unknown');
  expect(describeUsage([{ ...tokens, costUsd: 0.00004 }, undefined])).toBe(
    'at least 1,200 tokens in, 30 out · at least $0.00004',
  );
});

test('a follow-up on another harness keeps the rules and limits, and a stricter policy drops what allowed', () => {
  const [allow, deny] = [
    { match: 'npm *', decision: 'allow' },
    { match: 'rm *', decision: 'deny' },
  ];
  const kept = { policy: { default: 'ask', rules: [allow, deny] }, limits: { maxSteps: 3 } };
  const previous = { ...foldEvents(log), effectiveConfig: { ...kept, model: 'small' } };
  const choice = retarget(choiceOf(previous), 'provider:codex');
  expect(settingsOf(choice, previous)).toEqual({ providerId: 'codex', config: kept });
  expect(settingsOf({ ...choice, policy: 'deny' }, previous).config?.policy).toEqual({
    default: 'deny',
    rules: [deny],
  });
});

test("a follow-up under a profile names it again, and does not pile up the profile's rules", () => {
  const rule = { kind: 'edit', decision: 'allow' };
  const effectiveConfig = {
    profileId: 'careful',
    model: 'small',
    policy: { default: 'ask', rules: [rule, rule] },
  };
  const previous = { ...foldEvents(log), effectiveConfig };
  const choice = choiceOf(previous);
  expect(settingsOf(choice, previous)).toEqual({
    profileId: 'careful',
    config: { policy: { default: 'ask', rules: [rule] } },
  });
  expect(settingsOf({ ...choice, policy: 'profile' }, previous)).toEqual({ profileId: 'careful' });
});

test.each([
  [{ trustWorkspace: true }, true],
  [{ trustWorkspace: false, profileId: 'trusting' }, false],
])('a follow-up keeps the trust of the turn before: %j', (config, trust) => {
  const previous = { ...foldEvents(log), effectiveConfig: { ...config, policy: { default: 'ask' } } };
  expect(settingsOf(choiceOf(previous), previous).config.trustWorkspace).toBe(trust);
});

test.each([{ recovery: 'always' }, { recovery: 'never' }, { recovery: 'safe', profileId: 'patient' }])(
  'a follow-up keeps the recovery of the turn before: %j',
  (config) => {
    const previous = { ...foldEvents(log), effectiveConfig: { ...config, policy: { default: 'ask' } } };
    expect(settingsOf(choiceOf(previous), previous).config.recovery).toBe(config.recovery);
  },
);

test('a follow-up keeps the tools, the effort on the same harness, and plan mode until it is left', () => {
  const kept = {
    tools: [{ name: 'lookup', inputSchema: { type: 'object' } }],
    mode: 'plan',
    policy: { default: 'ask' },
  };
  const previous = { ...foldEvents(log), effectiveConfig: { ...kept, effort: 'max' } };
  const choice = choiceOf(previous);
  expect(settingsOf(choice, previous).config).toEqual(previous.effectiveConfig);
  expect(settingsOf(retarget(choice, 'provider:codex'), previous).config).toEqual(kept);
  expect(settingsOf(retarget(choice, 'profile:careful'), previous).config).toEqual({ mode: 'plan' });
  expect(settingsOf({ ...choice, mode: undefined }, previous).config.mode).toBeUndefined();
});

test('a fallback is not credited with the model of the provider that failed', () => {
  const effectiveConfig = { model: 'sonnet', fallbacks: ['codex'] };
  expect(choiceOf({ providerId: 'claude-code', effectiveConfig }).model).toBe('sonnet');
  expect(choiceOf({ providerId: 'codex', effectiveConfig }).model).toBe('');
});

test('a title is the start of the first line, and one that release 0.1.0 stored is still shown', () => {
  expect([' Fix it\nnow', '🍐'.repeat(99), ' '].map(titleFrom)).toEqual([
    'Fix it',
    '🍐'.repeat(80),
    undefined,
  ]);
  const metadata = { title: 'Old' };
  expect([titleOf({ metadata }), titleOf({ title: 'New', metadata })]).toEqual(['Old', 'New']);
});

test('setup and checks are rows with their output, and one that is cut off does not run on', () => {
  const linesOf = (drafts) =>
    fold(logOf(drafts))
      .rows.slice(1)
      .map((row) => row.markdown ?? `${row.call.name} ${row.status}: ${row.output}`);
  expect(linesOf(SETUP_AND_CHECKS)).toEqual([
    'Setup succeeded: added 3 packages',
    'Done.',
    'Check 1 failed: 1 failed',
    'Fixed.',
    'Check 2 succeeded: ok',
  ]);
  const cancel = [
    { type: 'run.cancelling', data: {} },
    { type: 'run.cancelled', data: {} },
  ];
  expect(linesOf([...SETUP_AND_CHECKS.slice(0, 3), ...cancel])).toEqual(['Setup cancelled: added ']);
  const phases = fold(logOf(SETUP_AND_CHECKS)).spans.map(({ phase }) => phase);
  expect(phases).toEqual(['queue', 'start', 'model', 'tools', 'model', 'tools', 'model']);
});

test('a follow-up keeps the check, unless it only plans or its profile has changed', () => {
  const check = { command: 'npm test', maxAttempts: 2 };
  const previous = { ...foldEvents(log), effectiveConfig: { check } };
  const choice = choiceOf(previous);
  expect(settingsOf(retarget(choice, 'provider:codex'), previous).config.check).toEqual(check);
  expect(settingsOf({ ...choice, mode: 'plan' }, previous).config.check).toBeUndefined();

  const onProfile = { ...previous, effectiveConfig: { check, profileId: 'free' } };
  const savedAt = (updatedAt) => settingsOf(choiceOf(onProfile), onProfile, [{ id: 'free', updatedAt }]);
  expect(savedAt('2025-01-01T00:00:00.000Z').config.check).toEqual(check);
  expect(savedAt('2027-01-01T00:00:00.000Z').config.check).toBeUndefined();
});
