import { type Input, ProtocolError } from '@harness-runtime/protocol';
import type { UploadedFile } from '@harness-runtime/protocol/deployment';
import type { BlobStore } from '../../blobs/blob-store.ts';
import { fileIdsOf, type Inputs, type LocalInputs, tenantFolderOf } from '../input.ts';
import { type IncomingFile, noSuchFile, type UploadStore } from '../upload-store.ts';
import { BlobUploadStore } from './blob-upload-store.ts';
import type { Shared } from './copy.ts';
import { folderOf } from './saves.ts';

/** `inline` files can be named again in their conversation. `attached` has its copies of uploads, which cannot. */
export function uploadStoresOf(
  blobs: BlobStore,
  conversationId: string,
): Record<'inline' | 'attached', BlobUploadStore> {
  const folder = folderOf(conversationId);
  return {
    inline: new BlobUploadStore(blobs, `${folder}/inline`),
    attached: new BlobUploadStore(blobs, `${folder}/attached`),
  };
}

export function uploadsIn(blobs: BlobStore, tenantFolder: string): BlobUploadStore {
  return new BlobUploadStore(blobs, uploadsFolder(tenantFolder));
}

function uploadsFolder(tenantFolder: string): string {
  return `uploads/${tenantFolder}`;
}

/**
 * Input goes to the blob store and not to the conversation's directory, which a run on another node may hold. A file is
 * checked and measured on `staging` first.
 */
export function shareInputs(
  { blobs, saves }: Shared,
  local: LocalInputs,
  staging: UploadStore,
  maxBytes: number,
): Inputs {
  async function add(uploadStore: BlobUploadStore, incoming: IncomingFile): Promise<UploadedFile> {
    const file = await staging.add(incoming, maxBytes);
    try {
      await uploadStore.keepFrom(staging, file);
      return file;
    } finally {
      await staging.remove(file.id);
    }
  }

  async function accept(
    tenant: string,
    conversationId: string,
    input: Exclude<Input, string>,
  ): Promise<Input> {
    const { inline, attached } = uploadStoresOf(blobs, conversationId);
    const uploads = uploadsIn(blobs, tenantFolderOf(tenant));
    const added: string[] = [];
    const accepted: Input = [];
    try {
      for (const part of input) {
        if (part.type === 'text') accepted.push(part);
        else if ('data' in part) {
          const { id } = await add(inline, { ...part, content: [Buffer.from(part.data, 'base64')] });
          added.push(id);
          accepted.push({ type: 'file', fileId: id });
        } else if ((await inline.find(part.fileId)) || (await uploads.copyTo(attached, part.fileId)))
          accepted.push({ type: 'file', fileId: part.fileId });
        else throw noSuchFile(part.fileId);
      }
      return accepted;
    } catch (error) {
      await Promise.allSettled(added.map((id) => inline.remove(id)));
      throw error;
    }
  }

  return {
    uploadsOf(tenant) {
      const uploadStore = uploadsIn(blobs, tenantFolderOf(tenant));
      return {
        add: (file) => add(uploadStore, file),
        ids: () => uploadStore.ids(),
        find: (id) => uploadStore.find(id),
        remove: (id) => uploadStore.remove(id),
      };
    },
    removeUploads: (tenant) => blobs.removeFolder(uploadsFolder(tenantFolderOf(tenant))),
    async accept(tenant, { conversationId }, input) {
      if (typeof input === 'string') return input;
      const accepted = await saves.unlessRemoved(conversationId, () => accept(tenant, conversationId, input));
      if (accepted) return accepted;
      throw new ProtocolError('NOT_FOUND', `The conversation ${conversationId} has been deleted.`);
    },
    async attach(execution) {
      const { inline, attached } = uploadStoresOf(blobs, execution.conversationId);
      const held = local.heldFor(execution);
      for (const id of fileIdsOf(execution.input))
        if (!(await held.find(id)) && !(await attached.copyTo(held, id))) await inline.copyTo(held, id);
      return local.attach(execution);
    },
  };
}
