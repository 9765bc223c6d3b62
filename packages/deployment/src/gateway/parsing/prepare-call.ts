import { randomUUID } from 'node:crypto';
import type { ModelApi } from '@harness-runtime/core';
import { outlineOf } from '../call-outline.ts';
import { surplusMediaBytes } from '../estimate.ts';
import { type Body, isBody } from '../formats/format.ts';
import { FORMATS } from '../formats/index.ts';
import { removePackedSignatures } from '../packed-signatures.ts';
import { storedFileFieldIn } from '../stored-files.ts';
import { aliasToolNames } from '../tool-names.ts';

const PART_BYTES = 256 * 2 ** 10;
/** Short enough to be collected young. */
const SLICE_LENGTH = 32 * 2 ** 10;
/** No caller can know it, since it never leaves this file. */
const MARK = randomUUID();
const NOT_AN_OBJECT = { refusal: 'The request body must be a JSON object.' };

export interface RawCall {
  /** Resizable. It is emptied once it has been read. */
  bytes: ArrayBuffer;
  api: ModelApi;
  isBillable: boolean;
  /** The call goes to OpenAI's own endpoint. */
  isForOpenAi: boolean;
}

/** All that the gateway needs of a call's body, which is then parsed no more. */
export interface PreparedCall {
  /** The body as the gateway read it, so that it and the endpoint cannot disagree about a repeated field. */
  parts: Uint8Array<ArrayBuffer>[];
  model: string | undefined;
  outline: ReturnType<typeof outlineOf>;
  /** The true name of each tool that was renamed. */
  aliases: Map<string, string>;
  /** What its input tokens are estimated from, if the endpoint does not state them. */
  inputBytes: number;
}

export interface Refused {
  refusal: string;
}

/** Why a body may not be sent, if it may not. */
export function refusalOf(body: Body | undefined, api: ModelApi): Refused | undefined {
  if (!body) return NOT_AN_OBJECT;
  const field = FORMATS[api].refusedFields.find((each) => body[each]) ?? storedFileFieldIn(body);
  if (!field) return undefined;
  return {
    refusal: `The model gateway does not pass on "${field}", which could spend or read past its meter. Send the whole request without it.`,
  };
}

/** `given` is what `takeBody` has made of the call. */
export function prepareCall(call: RawCall, given: Body | undefined): PreparedCall | Refused {
  const { api, isBillable, isForOpenAi } = call;
  const format = FORMATS[api];
  if (!given) return NOT_AN_OBJECT;
  const refused = refusalOf(given, api);
  if (refused) return refused;
  removePackedSignatures(given, api);
  const body = (isBillable && format.prepare?.(given)) || given;
  const outline = outlineOf(body);
  const aliases = aliasToolNames(body, api);
  const parts = encode(piecesOf((isForOpenAi && format.adaptForOpenAi?.(body)) || body));
  const inputBytes = parts.reduce((sum, part) => sum + part.length, 0) - surplusMediaBytes(body);
  const model = typeof given.model === 'string' ? given.model : undefined;
  return { parts, model, outline, aliases, inputBytes };
}

export function takeBody({ bytes }: RawCall): Body | undefined {
  const text = Buffer.from(bytes).toString();
  bytes.resize(0);
  try {
    const body: unknown = JSON.parse(text);
    return isBody(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

/** The text of `JSON.stringify`, a message at a time. */
function* piecesOf(body: Body): Generator<string> {
  yield '{';
  const members = Object.entries(body).filter(([, value]) => value !== undefined);
  for (const [at, [key, value]] of members.entries()) {
    yield `${at === 0 ? '' : ','}${JSON.stringify(key)}:`;
    if (Array.isArray(value) && value.length > 0) {
      for (const [index, item] of value.entries()) {
        // Apart, since joining them would copy a long message once more.
        yield index === 0 ? '[' : ',';
        yield* sliced(item);
      }
      yield ']';
    } else yield* sliced(value);
  }
  yield '}';
}

/** The JSON of a long text in one piece would be one more copy of it, so a mark stands in for it at first. */
function* sliced(value: unknown): Generator<string> {
  const long: string[] = [];
  const json = JSON.stringify(value, (_, each: unknown) =>
    typeof each === 'string' && each.length > PART_BYTES && long.push(each) ? MARK : each,
  );
  for (const [at, between] of (long.length > 0 ? json.split(MARK) : [json]).entries()) {
    yield between;
    const text = long[at] ?? '';
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = start + SLICE_LENGTH;
      // Half of a surrogate pair would be written as an escape.
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      yield JSON.stringify(text.slice(start, end)).slice(1, -1);
    }
  }
}

function encode(pieces: Iterable<string>): Uint8Array<ArrayBuffer>[] {
  const encoder = new TextEncoder();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let [part, used] = [new Uint8Array(PART_BYTES), 0];
  for (let rest of pieces) {
    for (;;) {
      const { read, written } = encoder.encodeInto(rest, part.subarray(used));
      used += written;
      if (read === rest.length) break;
      rest = rest.slice(read);
      parts.push(part.subarray(0, used));
      [part, used] = [new Uint8Array(PART_BYTES), 0];
    }
  }
  return [...parts, part.slice(0, used)];
}
