import { test } from 'vitest';
import { skipWithoutSandbox } from '../../host/test/sandbox-support.ts';
import { expectSameReplies, expectWorkGoesOn, unpack } from './stored-samples.ts';

// A tenant runs an agent here.
await skipWithoutSandbox();

// The other samples need real harnesses or PostgreSQL, and so are in the slow tests.
test('the first data directory reads as it did, and its work goes on', async () => {
  const stored = await unpack('0.1.0.tar.gz');
  const { url } = await stored.user.serve(['--data-dir', stored.dataDir, ...stored.configArgs]);
  await expectSameReplies(url, stored);
  await expectWorkGoesOn(url, stored);
});
