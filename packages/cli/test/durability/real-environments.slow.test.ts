import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { REAL_HARNESSES, SLOW, startRealService } from './real-harnesses.ts';
import { ALLOW } from './service.ts';

const PROGRAM = String.raw`printf '#!/bin/sh\necho $MODE $SERVICE_KEY $TOKEN\n'`;

test(
  "every harness's commands have an environment's variables and tools, and not its secrets",
  SLOW,
  async () => {
    const service = await startRealService();
    await service.client.saveEnvironment('dev', {
      setup: [
        `mkdir -p tools ~/.local/bin; ${PROGRAM} | tee tools/own > ~/.local/bin/shared; chmod +x tools/own ~/.local/bin/shared`,
      ],
      env: { MODE: 'test', SERVICE_KEY: 'dummy', PATH: 'tools:$PATH' },
      secrets: { TOKEN: 'for-setup-alone' },
    });
    const { id: conversationId } = await service.client.createConversation({ environmentId: 'dev' });
    for (const providerId of REAL_HARNESSES) {
      const input = script(
        { run: `(own; shared; ~/.local/bin/shared) > ${providerId} 2>&1` },
        { say: 'Done.' },
      );
      const execution = await service.complete({ conversationId, providerId, input, config: ALLOW });
      expect
        .soft([providerId, execution.error, await service.read(execution, providerId)])
        .toEqual([providerId, undefined, 'test dummy\n'.repeat(3)]);
    }
  },
);
