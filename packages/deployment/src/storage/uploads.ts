import type { StorageCounts } from '@harness-runtime/core/internal';
import type { UploadedFile } from '@harness-runtime/protocol/deployment';
import { diskFull } from '@harness-runtime/util/internal';
import { hasSystemCode } from '../disk.ts';
import type { IncomingFile, Uploads } from '../files/upload-store.ts';
import type { TenantLimit } from './limit.ts';

/** Its descriptor, and the rest of its last block. Without it, empty files would be free. */
const OVERHEAD_BYTES = 8192;

export interface CountedUploads {
  uploadsOf(tenant: string): Uploads;
  /** Counts those that 0.1.0 stored. It looks once for each tenant. */
  countEarlier(tenant: string): Promise<void>;
}

/** Counts each upload against its tenant, and keeps none that does not fit. */
export function countUploads(
  uploadsOf: (tenant: string) => Uploads,
  counts: StorageCounts,
  limit: TenantLimit,
): CountedUploads {
  /** By tenant, the bytes that are on this disk and not counted yet. */
  const arriving = new Map<string, number>();
  const lookedAt = new Set<string>();
  const count = (tenant: string, { id, bytes }: UploadedFile): Promise<void> =>
    counts.set(tenant, 'uploads', id, bytes + OVERHEAD_BYTES);

  function addArriving(tenant: string, bytes: number): number {
    const total = (arriving.get(tenant) ?? 0) + bytes;
    if (total > 0) arriving.set(tenant, total);
    else arriving.delete(tenant);
    return total;
  }

  async function countEarlier(tenant: string): Promise<void> {
    if (lookedAt.has(tenant)) return;
    if ((await counts.of(tenant)).uploads === 0) {
      const uploads = uploadsOf(tenant);
      const files: UploadedFile[] = [];
      for (const id of await uploads.ids()) files.push(...[(await uploads.find(id)) ?? []].flat());
      await Promise.all(files.map((file) => count(tenant, file)));
    }
    lookedAt.add(tenant);
  }

  async function remove(tenant: string, id: string): Promise<void> {
    await uploadsOf(tenant).remove(id);
    await counts.forget(id);
  }

  async function add(tenant: string, incoming: IncomingFile, maxBytes: number): Promise<UploadedFile> {
    await countEarlier(tenant);
    await limit.admit(tenant);
    const room = await limit.roomOf(tenant);
    let arrived = 0;
    let file: UploadedFile | undefined;
    async function* withinRoom(): AsyncGenerator<Uint8Array> {
      for await (const chunk of incoming.content) {
        arrived += chunk.length;
        if (addArriving(tenant, chunk.length) > room) throw await limit.refusal(tenant);
        yield chunk;
      }
    }
    try {
      file = await uploadsOf(tenant).add({ ...incoming, content: withinRoom() }, maxBytes);
      await count(tenant, file);
      // Others may have taken the room meanwhile.
      if ((await limit.roomOf(tenant)) < 0) throw await limit.refusal(tenant);
      return file;
    } catch (error) {
      if (file) await remove(tenant, file.id);
      throw hasSystemCode(error, 'ENOSPC') ? diskFull(error) : error;
    } finally {
      addArriving(tenant, -arrived);
    }
  }

  return {
    countEarlier,
    uploadsOf: (tenant) => ({
      ids: () => uploadsOf(tenant).ids(),
      find: (id) => uploadsOf(tenant).find(id),
      add: (file, maxBytes) => add(tenant, file, maxBytes),
      remove: (id) => remove(tenant, id),
    }),
  };
}
