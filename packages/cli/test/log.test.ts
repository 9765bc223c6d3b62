import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createLogger } from '../src/log.ts';

test('lines that nobody reads are dropped, and counted once somebody does', async () => {
  const output = new PassThrough();
  const logger = createLogger('info', output);
  for (let line = 0; line < 11; line++) logger.info({}, 'x'.repeat(2 ** 20));
  const written = text(output);
  await once(output, 'drain');
  output.end();
  const lines = (await written).trim().split('\n');
  expect(JSON.parse(lines.pop())).toMatchObject({ level: 'error', lines: 11 - lines.length });
  expect(lines.length).toBeLessThan(11);
});
