import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { encodeEvent } from '@harness-runtime/translation/internal/served';
import { type Frame, HttpError } from './model-call.ts';

const MAX_BODY_MIB = 32;

export async function readJson(
  request: IncomingMessage,
): Promise<{ body: unknown; rawBody: string; bytes: number }> {
  const limit = MAX_BODY_MIB * 2 ** 20;
  const chunks: Buffer[] = [];
  let bytes = 0;
  // An oversized body is read to its end, so that the client gets the error and not a reset.
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= limit) chunks.push(chunk);
  }
  if (bytes > limit) throw new HttpError(413, `The request body is over the limit of ${MAX_BODY_MIB} MiB.`);
  const rawBody = Buffer.concat(chunks).toString();
  try {
    return { body: JSON.parse(rawBody), rawBody, bytes };
  } catch {
    throw new HttpError(400, 'The request body must be uncompressed JSON.');
  }
}

export function apiKeyOf({ headers, url = '' }: IncomingMessage): string | undefined {
  const inHeader =
    headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace(/^Bearer /i, '');
  return inHeader?.toString() ?? new URLSearchParams(url.split('?')[1]).get('key') ?? undefined;
}

export function sendJson(response: ServerResponse, status: number, value: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

/** With `hang`, stops after the last word and leaves the response open. Rejects if the client leaves first. */
export async function sendEvents(response: ServerResponse, frames: Frame[], hang: boolean): Promise<void> {
  const clientLeft = new AbortController();
  const { signal } = clientLeft;
  response.once('close', () => clientLeft.abort());
  response
    .writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' })
    .flushHeaders();
  const end = hang ? frames.findLastIndex(({ wordOf }) => wordOf) + 1 : frames.length;
  for (const [index, frame] of frames.slice(0, end).entries()) {
    const { wordOf } = frame;
    if (wordOf?.delayMs && frames[index - 1]?.wordOf === wordOf)
      await sleep(wordOf.delayMs, undefined, { signal });
    if (!response.write(encodeEvent(frame))) await once(response, 'drain', { signal });
  }
  if (!hang) response.end();
}
