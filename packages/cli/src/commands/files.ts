import { pipeline } from 'node:stream/promises';
import type { Client } from '@harness-runtime/sdk';
import { allOf, connect, print, type ServerOptions } from '../connect.ts';
import { interruption } from '../exit.ts';
import { placeUnder, requireFree, type SavedFile, saveFile } from '../save-file.ts';
import { found } from '../targets.ts';
import { openFile } from '../task.ts';
import { exact, exactName, table } from '../terminal/text.ts';

interface OutputOptions extends ServerOptions {
  output?: string;
  force?: boolean;
}

/** A conversation's files as they are now, or an execution's as it left them. */
interface Source {
  list(): Promise<{ path: string; kind: 'file' | 'link'; bytes?: number | undefined }[]>;
  download(path: string, signal: AbortSignal): Promise<Response>;
  downloadPatch(signal?: AbortSignal): Promise<Response>;
}

export async function upload(path: string, options: ServerOptions): Promise<void> {
  const file = await openFile(path);
  const uploaded = await (await connect(options)).uploadFile(file);
  print(options, uploaded, uploaded.id);
}

export async function list(id: string, options: ServerOptions): Promise<void> {
  const files = await (await findSource(await connect(options), id)).list();
  const rows = files.map(({ path, kind, bytes }) => [kind, String(bytes ?? '-'), exactName(path)]);
  print(options, { files }, table([['KIND', 'BYTES', 'PATH'], ...rows]));
}

export async function get(
  id: string,
  named: string[],
  options: OutputOptions & { output: string },
): Promise<void> {
  const source = await findSource(await connect(options), id);
  const listed = named.length > 0 ? [] : await source.list();
  const paths = new Set(named.map((path) => path.replace(/^(\.\/)+/, '')));
  for (const { path, kind } of listed) {
    if (kind === 'file') paths.add(path);
    else console.error(`Left out the link ${exactName(path)}.`);
  }
  // Every place is checked first, so that a refusal leaves nothing half done.
  const places = new Map<string, string>();
  for (const path of paths) {
    const file = await placeUnder(options.output, path);
    if (!options.force) await requireFree(file);
    places.set(path, file);
  }
  const signal = interruption();
  const files: SavedFile[] = [];
  for (const [path, file] of places) files.push(await saveFile(file, await source.download(path, signal)));
  print(options, { files }, files.map(describe).join('\n') || 'There are no files.');
}

export async function archive(id: string, options: OutputOptions): Promise<void> {
  const client = await connect(options);
  await saveAs(options.output ?? `${id}.zip`, options, (signal) => client.downloadArchive(id, { signal }));
}

export async function patch(id: string, options: OutputOptions): Promise<void> {
  const client = await connect(options);
  const file = options.output ?? (options.json ? `${id}.patch` : undefined);
  const { downloadPatch } = await findSource(client, id);
  if (file) return saveAs(file, options, downloadPatch);
  const { body } = await downloadPatch();
  if (!body) return;
  await pipeline(process.stdout.isTTY ? spelledOut(body) : body, process.stdout, { end: false });
}

async function* spelledOut(body: NonNullable<Response['body']>): AsyncGenerator<string> {
  for await (const text of body.pipeThrough(new TextDecoderStream())) yield exact(text);
}

async function saveAs(
  file: string,
  options: OutputOptions,
  download: (signal: AbortSignal) => Promise<Response>,
): Promise<void> {
  if (!options.force) await requireFree(file);
  const saved = await saveFile(file, await download(interruption()));
  print(options, saved, describe(saved));
}

function describe({ file, bytes }: SavedFile): string {
  return `Wrote ${exactName(file)} (${bytes} bytes).`;
}

/** Ids are opaque, so the server is asked which kind this one is. */
async function findSource(client: Client, id: string): Promise<Source> {
  if (await found(client.getConversation(id))) {
    return {
      list: async () =>
        (await allOf((query) => client.listWorkspace(id, query))).flatMap((page) => page.files),
      download: (path, signal) => client.downloadWorkspaceFile(id, path, { signal }),
      downloadPatch: (signal) => client.downloadConversationPatch(id, { signal }),
    };
  }
  if (!(await found(client.getExecution(id))))
    throw new Error(`There is no conversation or execution ${id}.`);
  return {
    async list() {
      const pages = await allOf((query) => client.listArtifacts(id, query));
      return pages
        .flatMap((page) => page.artifacts)
        .filter(({ uri }) => uri?.startsWith('/'))
        .reverse()
        .map(({ name, metadata }) => ({
          path: name,
          kind: 'file',
          bytes: typeof metadata.bytes === 'number' ? metadata.bytes : undefined,
        }));
    },
    download: (name, signal) => client.downloadArtifact({ executionId: id, name }, { signal }),
    downloadPatch: (signal) => client.downloadPatch(id, { signal }),
  };
}
