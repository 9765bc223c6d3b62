import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { createLocalHost } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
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

test('takes a store that is written as a class, with private fields', async () => {
  class OwnStore {
    readonly #inner = createMemoryStore();
    get persistent() {
      return this.#inner.persistent;
    }
    static {
      for (const [name, member] of Object.entries(createMemoryStore())) {
        if (typeof member !== 'function') continue;
        OwnStore.prototype[name] = function (...args) {
          return this.#inner[name](...args);
        };
      }
    }
  }
  const dataDir = mkdtempSync(join(tmpdir(), 'deployment-test-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const { runtime, store } = await createDeployment({
    providers: [mock()],
    host: createLocalHost({ dataDir }),
    dataDir,
    store: new (class extends OwnStore {})(),
    encryptionKey: 'an-encryption-key-that-only-tests-use',
  });
  onTestFinished(() => runtime.close());

  const { id: conversationId } = await runtime.createConversation({});
  const { id } = await runtime.startExecution({ conversationId, providerId: 'mock', input: 'hello' });
  await Array.fromAsync(runtime.streamEvents(id));
  expect(await runtime.getExecution(id)).toMatchObject({ state: 'succeeded', finalOutput: 'hello' });
  expect(store.persistent).toBe(false);
});
