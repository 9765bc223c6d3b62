import { writeFileSync } from 'node:fs';
import { openSandbox } from '@harness-runtime/host';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { SLOW, startRealService } from '../durability/real-harnesses.ts';
import { ALLOW, dataOf, patiently, uniqueSleep } from '../durability/service.ts';

const { sandbox, reason } = await openSandbox();
const CROWD = 'for n in $(seq 80); do sleep 100 & done; wait';
const task = (run) => ({
  providerId: 'claude-code',
  input: script({ run }, { say: 'Done.' }),
  config: ALLOW,
});

test(
  'an agent that takes the processes fails alone, in its turn or between turns',
  SLOW,
  async ({ skip }) => {
    skip(!sandbox, `There is no sandbox: ${reason}`);
    const service = await startRealService({ sandbox: { limits: { processes: 60 } } });
    const [hog, bystander] = await Promise.all(
      [CROWD, 'echo made >file'].map((run) => service.complete(task(run))),
    );
    expect(hog.error).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      details: { limit: 'sandbox.limits.processes', value: 60 },
    });
    expect(dataOf(bystander, 'artifact.created').map(({ name }) => name)).toEqual(['file']);

    const { conversationId } = hog;
    const sleep = uniqueSleep();
    const later = `${sleep.command} & until [ -e go ]; do sleep 0.1; done; ${CROWD}`;
    const leaving = await service.complete({
      conversationId,
      ...task(`setsid sh -c '${later}' >/dev/null 2>&1 &`),
    });
    expect(leaving.state).toBe('succeeded');
    await expect.poll(sleep.count, patiently).toBe(1);
    writeFileSync(service.workspaceFile(hog, 'go'), '');
    await expect.poll(sleep.count, patiently).toBe(0);
    const next = await service.complete({ conversationId, ...task('true') });
    expect(next.state).toBe('succeeded');
    expect(dataOf(next, 'notice')).toContainEqual({
      code: 'BACKGROUND_STOPPED',
      message: expect.stringContaining('sandbox.limits.processes of 60'),
    });
  },
);
