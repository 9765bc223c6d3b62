import { Readable } from 'node:stream';
import { Busboy, type BusboyInstance } from '@fastify/busboy';
import { ProtocolError } from '@harness-runtime/protocol';
import type { UploadedFile } from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';
import { costOfPassing, type TenantShare } from '@harness-runtime/server/internal';
import { untilAborted } from '@harness-runtime/util/internal';
import { tooLarge, type Uploads } from './upload-store.ts';

/** Room for boundaries, headers and text fields, which are passed over. */
const ENVELOPE_BYTES = 64 * 1024;

type BodyReader = ReadableStreamDefaultReader<Uint8Array>;

/** Streams the part named `file` onto the store. It stays there only if the whole body is sound. */
export async function receiveUpload(
  { request, runtime, revoked }: Call,
  uploadStore: Uploads,
  maxBytes: number,
): Promise<UploadedFile> {
  // The reader is never cancelled, which would drop the connection before a refusal is sent.
  const reader = request.body?.getReader();
  if (!reader) throw malformed('it has no body');
  if (Number(request.headers.get('content-length')) > maxBytes + ENVELOPE_BYTES) throw tooLarge(maxBytes);
  return store(
    createParser(request),
    bounded(reader, maxBytes, runtime.share, revoked),
    uploadStore,
    maxBytes,
  );
}

async function store(
  parser: BusboyInstance,
  chunks: AsyncIterable<Uint8Array>,
  uploadStore: Uploads,
  maxBytes: number,
): Promise<UploadedFile> {
  const body = Readable.from(chunks, { objectMode: false });
  let upload: { content: Readable; stored: Promise<UploadedFile> } | undefined;
  let over = false;
  try {
    await new Promise((resolve, reject) => {
      parser.on('file', (field, content, name = '', _encoding, type) => {
        // The parser reports the same error.
        content.on('error', () => {});
        if (over || upload || field !== 'file')
          return reject(malformed('it has a second file, or one under another name'));
        // text/plain is also what the parser says of a part with no type.
        const mediaType = type && type !== 'text/plain' ? type : undefined;
        // Browsers and curl write a quotation mark in a file's name as %22.
        upload = {
          content,
          stored: uploadStore.add({ name: name.replaceAll('%22', '"'), mediaType, content }, maxBytes),
        };
        upload.stored.catch(reject);
      });
      parser.on('error', (cause) => reject(malformed('it is malformed or was cut short', cause)));
      body.on('error', reject).pipe(parser).on('finish', resolve);
    });
  } catch (error) {
    over = true;
    body.destroy();
    upload?.content.destroy();
    const file = await upload?.stored.catch(() => undefined);
    if (file) await uploadStore.remove(file.id);
    throw error;
  }
  if (!upload) throw malformed('it has no part named "file" with a file name');
  return upload.stored;
}

function createParser(request: Request): BusboyInstance {
  const type = request.headers.get('content-type') ?? '';
  if (!/^multipart\/form-data\b/i.test(type)) throw malformed('it is not multipart/form-data');
  try {
    return new Busboy({ headers: { 'content-type': type } });
  } catch (cause) {
    throw malformed('its Content-Type names no boundary', cause);
  }
}

async function* bounded(
  reader: BodyReader,
  maxBytes: number,
  share: TenantShare,
  revoked: AbortSignal | undefined,
): AsyncGenerator<Uint8Array> {
  for (let bytes = 0; ; ) {
    const reading = reader.read().catch((cause) => {
      throw malformed('it was cut short', cause);
    });
    const { done, value } = await (revoked ? untilAborted(reading, revoked, 0) : reading);
    if (done) return;
    bytes += value.length;
    if (bytes > maxBytes + ENVELOPE_BYTES) throw tooLarge(maxBytes);
    yield value;
    // Twice, since the parser looks for the boundary at each byte.
    await share.spend(costOfPassing(2 * value.length));
  }
}

function malformed(reason: string, cause?: unknown): ProtocolError {
  const message = `The upload was refused: ${reason}. Send multipart/form-data with one file, in a part named "file".`;
  return new ProtocolError('VALIDATION_ERROR', message, { cause });
}
