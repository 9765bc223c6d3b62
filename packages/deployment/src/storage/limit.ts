import { statfsSync } from 'node:fs';
import type { Store } from '@harness-runtime/core';
import type { StorageLimit, StorageUse } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { TenantSettings } from '@harness-runtime/protocol/deployment';
import { type DiskRoom, diskFull, diskRoom } from '@harness-runtime/util/internal';
import { OPERATOR_TENANT } from '../access/grants.ts';

const MB = 2 ** 20;
const DEFAULT_MB = 100 * 1024;
/** Below this, SQLite's log and the room that is kept free would take the other half. */
const SMALL_DISK_MB = 1024;

interface TenantLimitOptions {
  store: Store;
  dataDir: string;
  settingsOf(tenant: string): Promise<TenantSettings>;
}

export interface TenantLimit extends StorageLimit {
  /** In bytes. `undefined` when the tenant has none. */
  limitOf(tenant: string): Promise<number | undefined>;
  /** What the tenant may still add, which is negative once it is past its limit. */
  roomOf(tenant: string): Promise<number>;
  refusal(tenant: string): Promise<ProtocolError>;
}

export function totalOf({ records, files, uploads }: StorageUse): number {
  return records + files + uploads;
}

/** Refuses more from a tenant that is at its `storageMb`, and from all of them when this machine's disk is full. */
export function createTenantLimit({ store, dataDir, settingsOf }: TenantLimitOptions): TenantLimit {
  const { storage: counts } = store;
  const readDisk = (): DiskRoom => diskRoom(() => statfsSync(dataDir));

  async function limitOf(tenant: string): Promise<number | undefined> {
    if (!counts) return undefined;
    const set = (await settingsOf(tenant)).limits?.storageMb;
    if (set !== undefined) return set * MB;
    if (tenant === OPERATOR_TENANT) return undefined;
    // A node's disk is only a cache, and nodes must agree.
    if (store.cluster) return DEFAULT_MB * MB;
    const diskMb = readDisk().size / MB;
    return Math.min(DEFAULT_MB, Math.ceil(diskMb / (diskMb < SMALL_DISK_MB ? 4 : 2))) * MB;
  }

  async function roomOf(tenant: string): Promise<number> {
    const limit = await limitOf(tenant);
    return counts && limit !== undefined
      ? limit - totalOf(await counts.of(tenant))
      : Number.POSITIVE_INFINITY;
  }

  async function refusal(tenant: string, code = 'STORAGE_EXHAUSTED'): Promise<ProtocolError> {
    const value = ((await limitOf(tenant)) ?? 0) / MB;
    return new ProtocolError(
      code,
      `The tenant has no room for this within its limit storageMb of ${value}. Delete conversations or uploads, or ask the operator to raise it. GET /v1/storage shows what is used.`,
      { details: { limit: 'storageMb', value } },
    );
  }

  function isDiskFull(): boolean {
    const { free, floor } = readDisk();
    return free < floor;
  }

  return {
    limitOf,
    roomOf,
    refusal,
    isDiskFull,
    async admit(tenant) {
      if (isDiskFull()) throw diskFull();
      if ((await roomOf(tenant)) <= 0) throw await refusal(tenant);
    },
    async confirm(tenant) {
      if ((await roomOf(tenant)) < 0) throw await refusal(tenant, 'LIMIT_EXCEEDED');
    },
  };
}
