import { JsonGauge, type JsonLimits } from '@harness-runtime/protocol/internal';
import { clip } from '@harness-runtime/util/internal';
import { createParser } from 'eventsource-parser';
import { type Fields, fieldsOf, isFields, parseJson } from '../json.ts';
import { BROKE_OFF, brokenReply, FaultyReply, statedError } from './faults.ts';

/**
 * In characters: of one event, of a reply that is not streamed, and of all that a reply holds. Each is parsed on the event
 * loop. A reply of 128,000 tokens has about half a MiB.
 */
export const MAX_REPLY_LENGTH = 4 * 2 ** 20;
export const TOO_LARGE = `The reply is larger than ${MAX_REPLY_LENGTH / 2 ** 20} MiB.`;
/** Of a stream with its framing, which takes up to 300 characters for a token. */
const MAX_STREAM_LENGTH = 128 * 2 ** 20;
/** Of one event or body. Responses repeats the schemas of all tools in some of its events. */
const JSON_LIMITS: JsonLimits = { maxJsonValues: 100_000, maxJsonDepth: Number.POSITIVE_INFINITY };
const MAX_ERROR_LENGTH = 2 ** 20;
/** How much of a stream's end is kept, to look for an error in it. */
const ENDING_LENGTH = 8 * 2 ** 10;
const BLANK_LINE = /\n\r?\n/;
const QUOTED_LENGTH = 200;

/** `done` is the mark with which Chat Completions ends a stream. */
export type Frame = { type: 'event' | 'whole'; fields: Fields } | { type: 'done' };

/** Awaited after each event, since one chunk can hold thousands that yield no part. */
export type Pause = () => Promise<void> | undefined;

/** The events of a stream, or one whole body. The first character tells which, since servers misname their content. */
export async function* framesOf(body: AsyncIterable<Uint8Array>, pause?: Pause): AsyncGenerator<Frame, void> {
  const events: { event?: string | undefined; data: string }[] = [];
  const parser = createParser({
    maxBufferSize: MAX_REPLY_LENGTH,
    onEvent: (event) => events.push(event),
    onError: ({ type, field, value = '' }) => {
      if (type === 'max-buffer-size-exceeded') throw brokenReply(TOO_LARGE);
      // Older versions of llama.cpp have a field of their own.
      if (field === 'error') events.push({ event: field, data: `{"error":${value}}` });
    },
  });
  let isStream: boolean | undefined;
  let hasEvents = false;
  let kept = '';
  let ending = '';
  let length = 0;
  /** Gemini ends a stream that fails with bare JSON, outside any event. */
  function bareError(): FaultyReply | undefined {
    const [rest = ''] = ending.trim().split(BLANK_LINE).slice(-1);
    return fieldsOf(parseJson(rest)).error ? statedError(undefined, rest) : undefined;
  }
  async function* taken(isAtEnd: boolean): AsyncGenerator<Frame> {
    for (const { event, data } of events.splice(0)) {
      hasEvents = true;
      if (data.trim() === '[DONE]') yield { type: 'done' };
      else if (event === 'error') throw statedError(undefined, data);
      else if (isAtEnd && parseFrame(data) === undefined) throw brokenReply(BROKE_OFF);
      else if (data.trim()) yield { type: 'event', fields: checked(parseFrame(data), data) };
      await pause?.();
    }
  }
  for await (const text of textsOf(body, bareError)) {
    if (isStream === undefined && text.trim()) isStream = !/^\s*[[{]/.test(text);
    if (!isStream || kept.length < QUOTED_LENGTH) kept += text;
    if (kept.length > MAX_REPLY_LENGTH) throw brokenReply(TOO_LARGE);
    length += text.length;
    if (length > MAX_STREAM_LENGTH)
      throw brokenReply(`The stream is longer than ${MAX_STREAM_LENGTH / 2 ** 20} MiB.`);
    if (!isStream) continue;
    ending = (ending + text).slice(-ENDING_LENGTH);
    parser.feed(text);
    yield* taken(false);
  }
  if (isStream === undefined) throw new FaultyReply({ kind: 'empty' });
  if (isStream) {
    parser.feed('\n\n');
    yield* taken(true);
    const error = bareError();
    if (error) throw error;
    if (!hasEvents) throw unreadable(kept);
    return;
  }
  const whole = parseFrame(kept);
  // Gemini streams a list where a proxy has dropped the query.
  if (!Array.isArray(whole)) yield { type: 'whole', fields: checked(whole, kept) };
  else {
    for (const each of whole) {
      yield { type: 'event', fields: checked(each, kept) };
      await pause?.();
    }
  }
}

/** The SDK checks each value on the event loop, and a few MiB can hold a million. */
function parseFrame(text: string): unknown {
  const { maxJsonValues } = JSON_LIMITS;
  if (text.length > maxJsonValues) {
    const gauge = new JsonGauge(JSON_LIMITS);
    gauge.add(Buffer.from(text));
    if (gauge.passed) throw brokenReply(`The reply has more than ${maxJsonValues} JSON values in one piece.`);
  }
  return parseJson(text);
}

/** As much of the body of an error as arrives, up to a limit. */
export async function errorTextOf(body: AsyncIterable<Uint8Array>): Promise<string> {
  let whole = '';
  try {
    for await (const text of textsOf(body)) {
      whole += text;
      if (whole.length > MAX_ERROR_LENGTH) break;
    }
  } catch {
    // The status still says what went wrong.
  }
  return whole;
}

async function* textsOf(
  body: AsyncIterable<Uint8Array>,
  statedCause?: () => FaultyReply | undefined,
): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  try {
    for await (const chunk of body) yield decoder.decode(chunk, { stream: true });
  } catch {
    // The error itself may name an address, which a tenant must not learn.
    throw statedCause?.() ?? brokenReply(BROKE_OFF);
  }
}

/** Every API may state an error in a reply whose status is 200. */
function checked(frame: unknown, text: string): Fields {
  if (!isFields(frame)) throw unreadable(text);
  const { type, response, choices } = frame;
  const error =
    frame.error || fieldsOf(response).error || fieldsOf(Array.isArray(choices) && choices[0]).error;
  if (error) throw statedError(undefined, JSON.stringify({ error }));
  if (type === 'error' || frame.object === 'error')
    throw statedError(undefined, JSON.stringify({ error: frame }));
  if (type === 'response.failed' || frame.status === 'failed')
    throw brokenReply('The reply ended with an error.');
  return frame;
}

function unreadable(text: string): FaultyReply {
  return brokenReply(`The reply could not be parsed. It has: ${clip(text.trim(), QUOTED_LENGTH)}`);
}
