import { openSandbox } from '@harness-runtime/host';
import { expect, test } from 'vitest';
import { call, setUp } from './support.ts';

const { sandbox, reason } = await openSandbox();
const sandboxLimits = { memoryMb: 128, processes: 40, diskMb: 8 };

test.for([
  ['memoryMb', 'dd if=/dev/zero bs=160M count=1 | { head -c 1 >/dev/null && sleep 100; }'],
  ['processes', 'for n in $(seq 60); do sleep 100 & done; wait'],
  ['diskMb', 'head -c 12M /dev/zero >big'],
])(
  'a command that passes %s fails its turn by that name, and the next turn works',
  async ([name, command], { skip }) => {
    skip(!sandbox, `There is no sandbox: ${reason}`);
    const { run } = await setUp({ sandboxLimits });
    const details = { limit: `sandbox.limits.${name}`, value: sandboxLimits[name] };
    expect((await run([call('shell', { command }), { say: 'Done.' }])).error).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      details,
    });
    expect((await run([call('shell', { command: 'rm -f big' }), { say: 'Done.' }])).state).toBe('succeeded');
  },
);
