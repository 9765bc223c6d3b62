import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { describe, expect, test } from 'vitest';
import { MODEL_KEY, REAL_HARNESSES, SLOW, startRealService } from './real-harnesses.ts';
import { ADMIN_KEY, ALLOW, dataOf, mockTask, patiently, textOf, uniqueSleep } from './service.ts';

const restatements = (execution) =>
  dataOf(execution, 'notice').filter(({ code }) => code === 'CONTEXT_RESTATED');

const canUnshare = (...flags) => spawnSync('unshare', [...flags, 'true']).status === 0;
const HAS_PID_NAMESPACES = canUnshare('--map-current-user', '--pid', '--fork', '--mount-proc');
/** A user with no mapped id may make no namespace, which leaves the server its marker. */
const WITHOUT_NAMESPACES = canUnshare('--user') ? ['unshare', '--user'] : [];

async function converse(service, providerId) {
  const { id: conversationId } = await service.client.createConversation();
  return (words, steps, config = ALLOW) =>
    service.submit({ conversationId, providerId, input: `${words} ${script(...steps)}`, config });
}

describe.each(REAL_HARNESSES)('%s', (providerId) => {
  /** A turn that stays open, with a command of its own and a child in another session. */
  async function linger(service, send, words = '') {
    const { command, count } = uniqueSleep();
    const execution = await send(words, [{ run: `setsid ${command} >/dev/null 2>&1 & ${command}` }]);
    await service.until(execution, 'tool.started');
    await expect.poll(count, patiently).toBe(2);
    return { ...execution, survivors: count };
  }

  // It also shows that the agent commits, and that a cancel names the server that it ends.
  test('context and usage hold through kill -9, a cancel and a lost session', SLOW, async () => {
    // With no model named, Gemini CLI asks a router first, and that call counts too.
    const service = await startRealService({
      providers: { gemini: { model: 'gemini-2.5-pro' } },
      git: { name: 'Bot', email: 'bot@example.com' },
    });
    const send = await converse(service, providerId);
    const first = await service.finish(
      await send('The word is quince.', [{ run: 'echo 1' }, { run: 'echo 2' }, { say: 'Noted.' }]),
    );
    expect(first).toMatchObject({ state: 'succeeded', usage: { inputTokens: 300 } });

    const cut = await linger(service, send, 'The other word is medlar.');
    await service.kill();
    if (HAS_PID_NAMESPACES) await expect.poll(cut.survivors, patiently).toBe(0);
    await service.start();
    expect(cut.survivors()).toBe(0);
    expect((await service.finish(cut)).error).toMatchObject({ code: 'INTERRUPTED' });
    const recall = [{ recall: 'quince' }, { recall: 'medlar' }];
    const next = await service.finish(await send('', recall));
    expect(textOf(next)).toBe('rememberedremembered');
    expect(next.usage).toMatchObject({ inputTokens: 100 });
    expect(await service.finish(first)).toEqual(first);

    const server = uniqueSleep();
    const run = `git init -q; git commit -q --allow-empty -m First; setsid ${server.command} >/dev/null 2>&1 </dev/null & sleep 1`;
    const committed = await service.finish(await send('', [{ run }]));
    const cwd = service.workspaceFile(committed, '.');
    expect(execFileSync('git', ['log', '--format=%an %ae'], { cwd, encoding: 'utf8' })).toBe(
      'Bot bot@example.com\n',
    );
    expect([committed.state, server.count()]).toEqual(['succeeded', 1]);

    const cancelled = await send('', [{ run: 'echo 3' }, { say: 'This never ends. ', hang: true }]);
    await service.until(cancelled, 'output.text.delta');
    await service.client.cancelExecution(cancelled.id);
    const stopped = await service.finish(cancelled);
    expect([stopped.state, server.count()]).toEqual(['cancelled', 0]);
    expect(stopped.usage.inputTokens).toBeGreaterThanOrEqual(100);
    expect(dataOf(stopped, 'notice')).toContainEqual({
      code: 'BACKGROUND_STOPPED',
      message: expect.stringContaining('in the background: sleep.'),
    });

    await rm(join(service.dataDir, 'conversations', first.conversationId, 'home'), { recursive: true });
    const steps = [...recall, { run: 'touch marker' }, { say: '.' }];
    const rebuilt = await service.finish(await send('', steps, { policy: { default: 'deny' } }));
    expect(textOf(rebuilt)).toBe('rememberedremembered.');
    expect(restatements(rebuilt)).toHaveLength(1);
    expect(dataOf(rebuilt, 'tool.completed')).toMatchObject([{ status: 'denied' }]);
    expect(await service.read(rebuilt, 'marker')).toBeUndefined();

    const deleted = await linger(service, send);
    await service.client.deleteConversation(deleted.conversationId);
    expect(deleted.survivors()).toBe(0);
  });

  test(
    'with no namespace, a delete ends detached children, as does the start after kill -9',
    SLOW,
    async () => {
      const service = await startRealService({}, { under: WITHOUT_NAMESPACES });
      const [deleted, orphaned] = await Promise.all([
        linger(service, await converse(service, providerId)),
        linger(service, await converse(service, providerId)),
      ]);
      await service.client.deleteConversation(deleted.conversationId);
      expect([deleted.survivors(), orphaned.survivors()]).toEqual([0, 2]);

      await service.crashAndRestart();
      expect(orphaned.survivors()).toBe(0);
      await service.server.printed(/ended processes that an earlier server left/);
    },
  );
});

// The provider suite shows that each harness's history survives a move. OpenCode's is the hardest to copy: an open database.
test('a backup taken under load serves, and the log of it all holds no secret', SLOW, async () => {
  const providerId = REAL_HARNESSES.find((id) => id === 'opencode') ?? REAL_HARNESSES[0];
  const service = await startRealService();
  const send = await converse(service, providerId);
  const first = await service.finish(await send('The word is quince.', [{ say: 'Noted.' }]));
  const busy = await Promise.all(
    [1, 2, 3].map(() => service.submit(mockTask({ text: 'word ', repeat: 1e6, delayMs: 1 }))),
  );
  await Promise.all(busy.map((execution) => service.until(execution, 'output.text.delta')));

  const backup = join(service.user.root, 'backup');
  expect(await service.user.harness(['backup', backup, '--data-dir', service.dataDir])).toMatchObject({
    code: 0,
  });
  const { stdout, stderr } = await service.server.stop('SIGINT');
  await service.start({ from: backup });

  expect(await service.finish(first)).toEqual(first);
  for (const execution of busy)
    expect((await service.finish(execution)).error).toMatchObject({
      code: 'INTERRUPTED',
      details: { reason: 'log_behind' },
    });
  const next = await service.finish(await send('', [{ run: 'touch new' }, { recall: 'quince' }]));
  expect(next).toMatchObject({ state: 'succeeded', finalOutput: 'remembered' });
  expect(restatements(next)).toEqual([]);
  const made = join('conversations', first.conversationId, 'workspace/new');
  expect([backup, service.dataDir].map((root) => existsSync(join(root, made)))).toEqual([true, false]);

  const lines = stderr.trimEnd().split('\n').map(JSON.parse);
  const executionId = first.id;
  expect(lines).toContainEqual(
    expect.objectContaining({ requestId: expect.any(String), executionId, status: 202 }),
  );
  expect(lines).toContainEqual(expect.objectContaining({ executionId, state: 'succeeded' }));
  for (const secret of [ADMIN_KEY, MODEL_KEY, 'quince', 'Noted'])
    expect(stdout + stderr).not.toContain(secret);
});
