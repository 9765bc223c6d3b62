import { mkdirSync } from 'node:fs';
import { createMemoryStore } from '@harness-runtime/core';
import { leaseLost } from '@harness-runtime/core/internal';
import { createLocalHost } from '@harness-runtime/host';
import { onTestFinished, vi } from 'vitest';
import { openFiles } from '../src/files/files.ts';
import { ENCRYPTION_KEY, scratch, sh } from './files-support.ts';

/** A store that passes for a shared one, and refuses the lease `lapsed`. */
export function sharedStore() {
  const store = createMemoryStore();
  return {
    ...store,
    cluster: {},
    updateDocument: (tenant, place, change, fence?) =>
      fence?.lease === 'lapsed' ? Promise.reject(leaseLost()) : store.updateDocument(tenant, place, change),
  };
}

/** The files of one node, with the conversation `conv_a` at hand. */
export async function openNode(options) {
  const { dataDir = scratch() } = options;
  const host = createLocalHost({ dataDir });
  const { files, close } = await openFiles({ host, encryptionKey: ENCRYPTION_KEY, ...options, dataDir });
  onTestFinished(close);
  const directory = host.conversationDirectory('conv_a');
  const letHarnessGo = vi.fn(async () => {});
  const checkOut = () => files.moving.checkOut('conv_a', letHarnessGo);
  const save = (given?) => files.moving.save('conv_a', { lease: 'held', isLast: true, ...given });
  /** Runs a script in the conversation's directory between a check-out and a save. */
  async function turn(script, given?) {
    const checkIn = await checkOut();
    try {
      for (const name of ['workspace', 'home']) mkdirSync(`${directory}/${name}`, { recursive: true });
      const output = sh(directory, script);
      await save(given);
      return output;
    } finally {
      checkIn();
    }
  }
  return { dataDir, directory, files, close, letHarnessGo, checkOut, save, turn };
}
