import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { SLOW, startRealService } from './durability/real-harnesses.ts';
import { ALLOW, dataOf, textOf } from './durability/service.ts';
import { newUser } from './support.ts';

test('a conversation begun on Codex continues on Claude Code, with its files and history', SLOW, async () => {
  const service = await startRealService();
  const { conversationId, state } = await service.complete({
    providerId: 'codex',
    input: `The word is quince. ${script({ run: 'echo $((6 * 7))-pears > notes.txt' }, { say: 'Noted.' })}`,
    config: ALLOW,
  });
  expect(state).toBe('succeeded');
  const next = await service.complete({
    conversationId,
    providerId: 'claude-code',
    input: script({ recall: 'quince' }, { run: 'cat notes.txt' }, { say: ' {{result}}' }),
    config: ALLOW,
  });
  expect(textOf(next)).toMatch(/^remembered .*42-pears/s);
  expect(dataOf(next, 'notice')).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/codex/i) }),
  );
});

test('a 429 from one endpoint falls back to the other harness, in the same execution', SLOW, async () => {
  const user = await newUser();
  const { anthropic } = await user.withHarnesses({
    defaultScript: [{ run: 'touch made' }, { say: 'Made.' }],
  });
  const limited = await startScriptedModel({ defaultScript: [{ fail: { status: 429 } }] });
  onTestFinished(() => limited.close());
  const env = { ...anthropic, OPENAI_BASE_URL: `${limited.url}/v1`, OPENAI_API_KEY: 'key' };
  const args = [
    'run',
    '--provider',
    'codex',
    '--fallback',
    'claude-code',
    '--policy',
    'allow',
    '--json',
    'Go',
  ];
  const { code, stdout, stderr } = await user.harness(args, { env });

  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(dataOf({ events }, 'run.rerouted')).toMatchObject([
    { providerId: 'claude-code', error: { code: 'MODEL_RATE_LIMITED' } },
  ]);
  expect(dataOf({ events }, 'tool.completed')).toMatchObject([{ status: 'succeeded' }]);
  expect(new Set(events.map(({ executionId }) => executionId)).size).toBe(1);
  expect(stderr).toContain('Done with claude-code');
  expect(code).toBe(0);
});

test('run shows the reroute from a harness that is not installed', async () => {
  const user = await newUser();
  const { code, stdout, stderr } = await user.harness([
    'run',
    '--provider',
    'codex',
    '--fallback',
    'mock',
    'hi',
  ]);
  expect(stderr).toMatch(/Falling back to mock: .*\(PROVIDER_UNAVAILABLE\)/s);
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'hi\n' });
});
