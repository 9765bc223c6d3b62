import { execFileSync } from 'node:child_process';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { REAL_HARNESSES, SLOW, startRealService } from './real-harnesses.ts';
import { ALLOW, dataOf, uniqueSleep } from './service.ts';

test.each(REAL_HARNESSES)(
  '%s commits, and a cancel names the server that it ends',
  SLOW,
  async (providerId) => {
    const service = await startRealService({ git: { name: 'Bot', email: 'bot@example.com' } });
    const server = uniqueSleep();
    const run = `git init -q; git commit -q --allow-empty -m First; setsid ${server.command} >/dev/null 2>&1 </dev/null & sleep 1`;
    const first = await service.complete({ providerId, input: script({ run }), config: ALLOW });
    const cwd = service.workspaceFile(first, '.');
    expect(execFileSync('git', ['log', '--format=%an %ae'], { cwd, encoding: 'utf8' })).toBe(
      'Bot bot@example.com\n',
    );
    expect([first.state, server.count()]).toEqual(['succeeded', 1]);

    const input = script({ say: 'This never ends. ', hang: true });
    const second = await service.submit({
      conversationId: first.conversationId,
      providerId,
      input,
      config: ALLOW,
    });
    await service.until(second, 'output.text.delta');
    await service.client.cancelExecution(second.id);
    expect(dataOf(await service.finish(second), 'notice')).toContainEqual({
      code: 'BACKGROUND_STOPPED',
      message: expect.stringContaining('in the background: sleep.'),
    });
    expect(server.count()).toBe(0);
  },
);
