import { parseArgs } from 'node:util';
import { createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { messageOf } from '@harness-runtime/util/internal';
import { DEFAULT_PORT } from './defaults.ts';
import { EXIT } from './exit.ts';
import { serveUntilStopped } from './serving.ts';

try {
  const { values } = parseArgs({ options: { port: { type: 'string' } } });
  await serveUntilStopped(async () => ({ runtime: createRuntime({ providers: [mock()] }) }), {
    host: '127.0.0.1',
    port: Number(values.port ?? DEFAULT_PORT),
    notes: ['Reference server: in memory, the mock provider only, no key.'],
  });
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = EXIT.failure;
}
