import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { createLocalHost } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { expect, onTestFinished, test, vi } from 'vitest';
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

/** Every member is on a parent class and reads a private field, so a spread loses it and a detached method throws. */
function asClass(inner) {
  class Parent {
    readonly #inner = inner;
    static {
      for (const [name, member] of Object.entries(inner)) {
        function method(...args) {
          return this.#inner[name](...args);
        }
        function get() {
          return this.#inner[name];
        }
        Object.defineProperty(
          Parent.prototype,
          name,
          typeof member === 'function' ? { value: method } : { get },
        );
      }
    }
  }
  return new (class extends Parent {})();
}

test.each([
  ['a runtime', async (options) => ({ runtime: createRuntime(options) })],
  ['a deployment', createDeployment],
])('%s takes a store, a provider, a host and a logger that are written as classes', async (_, create) => {
  const dataDir = mkdtempSync(join(tmpdir(), 'deployment-test-'));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const [provider, host, error] = [mock(), createLocalHost({ dataDir }), vi.fn()];
  const probe = vi.fn(async () => ({ readiness: { installed: true, authenticated: true } }));
  const open = async (context) => asClass(await provider.open(context));
  const { runtime } = await create({
    providers: [asClass({ ...provider, probe, open })],
    host: asClass({ ...host, enter: async (scope) => asClass(await host.enter(scope)) }),
    store: asClass(createMemoryStore()),
    logger: asClass({ info() {}, error }),
    dataDir,
    encryptionKey: 'an-encryption-key-that-only-tests-use',
  });
  onTestFinished(() => runtime.close());

  const { id: conversationId } = await runtime.createConversation({});
  for (const input of ['hello', 'again']) {
    const { id } = await runtime.startExecution({ conversationId, providerId: 'mock', input });
    await Array.fromAsync(runtime.streamEvents(id));
    expect(await runtime.getExecution(id)).toMatchObject({ state: 'succeeded', finalOutput: input });
  }
  await runtime.deleteConversation(conversationId);
  await runtime.close();
  expect(probe).toHaveBeenCalled();
  expect(error).not.toHaveBeenCalled();
});
