import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Logger, Store } from '@harness-runtime/core';
import { settledWithin } from '@harness-runtime/util/internal';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';
import { type Key, type KeyOptions, Keyring } from './keyring.ts';

const RENEWAL_MS = 20_000;
const ALIVE_MS = 3 * RENEWAL_MS;
const CLOSE_MS = 1000;

/**
 * Keeps the store told of which keys this node has, so that no rotation begins that would put it out of work. It only
 * spares an outage: what keeps the old key out of the store is the check at each write.
 */
export async function announceKeys(
  options: KeyOptions & { store: Store; logger?: Logger | undefined },
): Promise<{ id: string; close(): Promise<void> }> {
  const { store, logger } = options;
  const holders = recordsOf(store, COLLECTIONS.keyHolders);
  const id = randomUUID();
  const name = `${hostname()} (process ${process.pid})`;
  const fingerprints = new Keyring(store, options).keys.map(({ fingerprint }) => fingerprint);
  const renew = (): Promise<void> => holders.save(id, { id, name, fingerprints, at: Date.now() });
  const report = (err: unknown): void => logger?.error({ err }, 'could not say which keys this node has');

  for (const holder of await Array.fromAsync(holders.all()))
    if (!isAlive(holder)) await holders.remove(holder.id);
  await renew();
  const timer = setInterval(() => renew().catch(report), RENEWAL_MS).unref();
  return {
    id,
    close() {
      clearInterval(timer);
      return settledWithin(holders.remove(id).catch(report), CLOSE_MS);
    },
  };
}

/** The names of the running nodes that lack the key. */
export async function nodesWithout(store: Store, { fingerprint }: Key): Promise<string[]> {
  const holders = await Array.fromAsync(recordsOf(store, COLLECTIONS.keyHolders).all());
  return holders
    .filter((holder) => isAlive(holder) && !holder.fingerprints.includes(fingerprint))
    .map(({ name }) => name);
}

function isAlive({ at }: { at: number }): boolean {
  return Date.now() - at < ALIVE_MS;
}
