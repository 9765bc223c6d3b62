// It loads the AI SDK, so it is imported only when a call is translated.
import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ModelApi } from '@harness-runtime/core';
import { MAX_SHORT_STEP_MS } from '@harness-runtime/server/internal';
import { SERVED } from '@harness-runtime/translation/internal/served';
import {
  type CallTerms,
  type ReplyPart,
  readCount,
  readReply,
  type Target,
} from '@harness-runtime/translation/internal/vendors';
import { type MeteredReply, sendJson } from '../delivery.ts';
import type { KeyedEndpoint } from '../endpoint-directory.ts';
import { redact } from '../redact.ts';
import { type ReplyWriter, replyWriter } from './reply-writer.ts';

const MAX_COUNT_BYTES = 16 * 2 ** 10;

type LastPart = Extract<ReplyPart, { type: 'finish' | 'fault' }>;

interface ReplyContext {
  harnessApi: ModelApi;
  keyed: KeyedEndpoint;
  target: Target;
  terms: CallTerms;
  notify(message: string): void;
}

/** The harness gets a whole reply or an error of its own API, however the endpoint's reply ends. */
export async function deliverReply(
  context: ReplyContext,
  reply: MeteredReply,
  response: ServerResponse,
): Promise<void> {
  const { harnessApi, keyed, terms } = context;
  const writer = replyWriter(SERVED[harnessApi], terms, response);
  const last = await translateParts(context, reply, writer);
  if (last.type === 'finish') {
    const { usage } = await reply.settle();
    // A harness decides from the usage when to compact, so it gets the estimate if the endpoint states none.
    writer.end({ ...last, usage: last.usage ?? usage });
    // Only a connection that is read to its end can be used again.
    return drain(reply);
  }
  const fault = { ...last.fault, said: last.fault.said && redact(last.fault.said, keyed) };
  await reply.settle(fault);
  writer.end({ type: 'fault', fault });
}

/** Writes every part but the last, which it gives. */
async function translateParts(
  { target, terms, notify }: ReplyContext,
  { status, headers, chunks }: MeteredReply,
  writer: ReplyWriter,
): Promise<LastPart> {
  const source = chunks[Symbol.asyncIterator]();
  let pausedAt = performance.now();
  // One chunk of a quick endpoint can hold thousands of events, and one event as many parts.
  function pause(): Promise<void> | undefined {
    if (performance.now() - pausedAt <= MAX_SHORT_STEP_MS) return undefined;
    return nextTurn().then(() => {
      pausedAt = performance.now();
    });
  }
  // It does not close the source, so that a reader that stops at the last event leaves the rest to be drained.
  async function* body(): AsyncIterable<Uint8Array> {
    for (let next = await source.next(); !next.done; next = await source.next()) {
      writer.keepAlive();
      yield next.value;
    }
  }
  for await (const part of readReply(terms, target, { status, headers, body: body(), pause })) {
    if (part.type === 'finish' || part.type === 'fault') return part;
    if (part.type === 'notice') notify(part.text);
    else if (part.type !== 'progress') await writer.write(part);
    await pause();
  }
  throw new Error('A reply ends with a finish or a fault.');
}

async function drain({ chunks }: MeteredReply): Promise<void> {
  try {
    for await (const _ of chunks);
  } catch {
    // All that is needed of the reply has been read.
  }
}

/** Many servers that copy an API lack its route for counting. The harness then gets the estimate. */
export async function deliverCount(
  harnessApi: ModelApi,
  estimate: number,
  reply: MeteredReply | undefined,
  response: ServerResponse,
): Promise<void> {
  const stated = reply && reply.status < 300 ? await readSmallJson(reply).catch(() => undefined) : undefined;
  sendJson(response, { body: SERVED[harnessApi].writeCount(readCount(stated) ?? estimate) });
}

async function readSmallJson({ chunks }: MeteredReply): Promise<unknown> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of chunks) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_COUNT_BYTES) return undefined;
  }
  return JSON.parse(bytes.toString());
}
