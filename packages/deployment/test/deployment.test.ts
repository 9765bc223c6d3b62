import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { createLocalHost } from '@harness-runtime/host';
import { expect, onTestFinished, test } from 'vitest';
import { createDeployment } from '../src/index.ts';

const listeners = () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPServerWrap').length;

test.each([
  [{ retentionMs: 0 }, 'retentionMs'],
  [{ endpoints: { main: { api: 'openai', baseUrl: 'nonsense' } } }, 'base URL'],
])('leaves nothing running when it refuses %j', async (wrong, message) => {
  const dataDir = mkdtempSync(join(tmpdir(), 'deployment-test-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const memory = createMemoryStore();
  const watches = new Set();
  function watchDocuments(collection, listener) {
    const unwatch = memory.watchDocuments(collection, listener);
    watches.add(unwatch);
    return () => {
      watches.delete(unwatch);
      unwatch();
    };
  }
  const before = listeners();

  const creation = createDeployment({
    providers: [],
    host: createLocalHost({ dataDir }),
    dataDir,
    store: { ...memory, watchDocuments },
    encryptionKey: 'an-encryption-key-that-only-tests-use',
    ...wrong,
  });

  await expect(creation).rejects.toThrow(message);
  await expect.poll(listeners).toBe(before);
  expect(watches.size).toBe(0);
});
