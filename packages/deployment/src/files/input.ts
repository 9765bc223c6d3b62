import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Attachment } from '@harness-runtime/core/internal';
import { removeDirectory } from '@harness-runtime/host/internal';
import type { Execution, Input } from '@harness-runtime/protocol';
import { z } from 'zod';
import { namesIn, readRecord, writeRecord } from '../disk.ts';
import { attachmentOf } from './attachment.ts';
import { placeInput } from './place-input.ts';
import { noSuchFile, UploadStore, type Uploads } from './upload-store.ts';
import type { ExecutionKey, Workspaces } from './workspaces.ts';

const PLACED = '.placed.json';
const PlacedSchema = z.object({ path: z.string() });

export interface Inputs {
  uploadsOf(tenant: string): Uploads;
  /** With those that never arrived whole. */
  removeUploads(tenant: string): Promise<void>;
  accept(tenant: string, execution: ExecutionKey, input: Input): Promise<Input>;
  /** Each file is put in the workspace once, however often this is called. */
  attach(execution: Execution): Promise<Attachment[]>;
}

export interface LocalInputs extends Inputs {
  /** Where `attach` finds the files. */
  heldFor(execution: ExecutionKey): UploadStore;
}

export function tenantFolderOf(tenant: string): string {
  return createHash('sha256').update(tenant, 'utf16le').digest('hex');
}

export function fileIdsOf(input: Input): string[] {
  return typeof input === 'string' ? [] : input.flatMap((part) => ('fileId' in part ? [part.fileId] : []));
}

/** Where in the workspace the input files of an execution were put. */
export async function placedFilesIn(executionDirectory: string): Promise<string[]> {
  const folder = join(executionDirectory, 'input');
  const names = (await namesIn(folder)).filter((name) => name.endsWith(PLACED));
  const records = await Promise.all(names.map((name) => readRecord(join(folder, name), PlacedSchema)));
  return records.flatMap((record) => record?.path ?? []);
}

export function createInputs(dataDir: string, workspaces: Workspaces, maxBytes: number): LocalInputs {
  const heldFor = (execution: ExecutionKey): UploadStore =>
    new UploadStore(join(workspaces.executionDirectory(execution), 'input'));

  const directoryOf = (tenant: string): string => join(dataDir, 'uploads', tenantFolderOf(tenant));
  const uploadsOf = (tenant: string): UploadStore => new UploadStore(directoryOf(tenant));
  const removeUploads = (tenant: string): Promise<void> => removeDirectory(directoryOf(tenant));

  async function accept(tenant: string, execution: ExecutionKey, input: Input): Promise<Input> {
    if (typeof input === 'string') return input;
    const held = heldFor(execution);
    // Kept for the conversation, so that an execution's stored input can be submitted again.
    const inline = new UploadStore(join(workspaces.directoryOf(execution.conversationId), 'inline'));
    const added: string[] = [];
    const accepted: Input = [];
    try {
      for (const part of input) {
        if (part.type === 'text') {
          accepted.push(part);
          continue;
        }
        let fileId: string;
        if ('data' in part) {
          fileId = (await inline.add({ ...part, content: [Buffer.from(part.data, 'base64')] }, maxBytes)).id;
          added.push(fileId);
        } else fileId = part.fileId;
        if (!(await inline.copyTo(held, fileId)) && !(await uploadsOf(tenant).copyTo(held, fileId)))
          throw noSuchFile(fileId);
        accepted.push({ type: 'file', fileId });
      }
      return accepted;
    } catch (error) {
      await rm(workspaces.executionDirectory(execution), { recursive: true, force: true });
      await Promise.all(added.map((id) => inline.remove(id)));
      throw error;
    }
  }

  async function attachOne(execution: Execution, workspace: string, fileId: string): Promise<Attachment> {
    const held = heldFor(execution);
    const file = await held.find(fileId);
    if (!file) throw noSuchFile(fileId);
    const source = held.pathOf(fileId);
    const record = source + PLACED;
    let path = (await readRecord(record, PlacedSchema))?.path;
    if (path === undefined) {
      path = await placeInput(workspace, file, source);
      await writeRecord(record, { path });
    }
    return attachmentOf(path, source, file);
  }

  async function attach(execution: Execution): Promise<Attachment[]> {
    const workspace = await workspaces.pathOf(execution.conversationId);
    const attachments: Attachment[] = [];
    for (const fileId of fileIdsOf(execution.input))
      attachments.push(await attachOne(execution, workspace, fileId));
    return attachments;
  }

  return { uploadsOf, removeUploads, accept, attach, heldFor };
}
