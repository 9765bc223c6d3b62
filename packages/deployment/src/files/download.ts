import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';
import { costOfPassing, type TenantShare } from '@harness-runtime/server/internal';
import { create as contentDisposition } from 'content-disposition';
import { parse as parseRange } from 'range-parser';
import { mediaTypeOf } from './media-types.ts';

/** An agent wrote these bytes, so a browser must not run them with the rights of this origin. */
const INERT_HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "sandbox; default-src 'none'",
  'x-content-type-options': 'nosniff',
};

export interface FileSource {
  bytes: number;
  /** `end` is inclusive. Called at most once. */
  read(range?: { start: number; end: number }): Readable;
  /** Called instead of `read` when no bytes are sent. */
  release?(): Promise<void>;
}

export async function sendFile(
  { request, runtime }: Call,
  path: string,
  file: FileSource,
): Promise<Response> {
  const range = rangeOf(request, file.bytes);
  if (range === 'unsatisfiable') {
    await file.release?.();
    const message = `The Range lies outside the file, which has ${file.bytes} bytes.`;
    const headers = { ...INERT_HEADERS, 'content-range': `bytes */${file.bytes}` };
    return Response.json(new ProtocolError('VALIDATION_ERROR', message), { status: 416, headers });
  }
  const { start, end } = range ?? { start: 0, end: file.bytes - 1 };
  const length = end - start + 1;
  const headers = {
    ...headersOf(basename(path), mediaTypeOf(path)),
    'accept-ranges': 'bytes',
    'content-length': String(length),
    ...(range && { 'content-range': `bytes ${start}-${end}/${file.bytes}` }),
  };
  const body =
    length > 0 && request.method !== 'HEAD' ? bodyOf(file.read({ start, end }), runtime.share, length) : null;
  if (!body) await file.release?.();
  return new Response(body, { status: range ? 206 : 200, headers });
}

export function sendStream(
  { request, runtime }: Call,
  name: string,
  mediaType: string,
  open: () => Readable,
): Response {
  return new Response(request.method === 'HEAD' ? null : bodyOf(open(), runtime.share), {
    headers: headersOf(name, mediaType),
  });
}

function headersOf(name: string, mediaType: string): Record<string, string> {
  // Clients disagree on raw Latin-1 in a header, so all that is not ASCII goes in `filename*`.
  const fallback = name.replace(/[^\x20-\x7e]/g, '_');
  return {
    ...INERT_HEADERS,
    'content-type': mediaType,
    'content-disposition': contentDisposition(name, { fallback }),
  };
}

/** HTTP lets a server send the whole file for several ranges. It must for If-Range, since no validator is given out. */
function rangeOf(
  request: Request,
  bytes: number,
): { start: number; end: number } | 'unsatisfiable' | undefined {
  const header = request.headers.get('range') ?? '';
  if (!/^bytes=(\d+-\d*|-\d+)$/.test(header) || request.headers.has('if-range')) return undefined;
  return parseRange(bytes, header).ranges[0] ?? 'unsatisfiable';
}

/** Reads no faster than the client does. A file that shrinks breaks the reply, so that it is not taken for whole. */
function bodyOf(source: Readable, share: TenantShare, length = 0): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Uint8Array> = source[Symbol.asyncIterator]();
  let sent = 0;
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done && sent < length) throw new Error('The file shrank while it was being sent.');
      if (done) return controller.close();
      sent += value.length;
      controller.enqueue(value);
      await share.spend(costOfPassing(value.length));
    },
    cancel() {
      source.destroy();
    },
  });
}
