import { STEP_MS } from './fair-share/cost.ts';
import { jsonParts, type Piece } from './fair-share/json-steps.ts';
import type { TenantShare } from './fair-share/loop-share.ts';

/** Up to this size, a reply is whole before it is sent. Its length is then known, and a failure gets its own status. */
const MAX_HELD_BYTES = 2 ** 20;

/**
 * A large value is written in short steps, with rests between, and only as fast as the client reads. A member of it may
 * be an async iterable, for a list that is too large to hold.
 */
export async function jsonReply(
  value: unknown,
  status: number,
  headers: Record<string, string>,
  share: TenantShare,
): Promise<Response> {
  const rest = bytesOf(value, share);
  const held: Buffer[] = [];
  for (let length = 0; length <= MAX_HELD_BYTES; ) {
    const next = await rest.next();
    if (next.done) {
      const whole = held.length === 1 ? held[0] : Buffer.concat(held);
      return new Response(whole, { status, headers: { ...headers, 'content-length': String(length) } });
    }
    held.push(next.value);
    length += next.value.length;
  }
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const part = held.shift() ?? (await rest.next()).value;
      if (part) controller.enqueue(part);
      else controller.close();
    },
    cancel: async () => void (await rest.return()),
  });
  return new Response(body, { status, headers });
}

async function* bytesOf(value: unknown, share: TenantShare): AsyncGenerator<Buffer, void> {
  const members = Array.isArray(value) ? [] : Object.entries(value ?? {});
  const pieces = members.some(([, member]) => isLazy(member)) ? lazyParts(members) : jsonParts(value);
  for await (const [text, costMs] of pieces) {
    yield Buffer.from(text);
    if (costMs >= STEP_MS) await share.spendGathering(costMs);
  }
}

async function* lazyParts(members: [string, unknown][]): AsyncGenerator<Piece> {
  for (const [at, [key, member]] of members.filter(([, each]) => each !== undefined).entries()) {
    yield [`${at === 0 ? '{' : ','}${JSON.stringify(key)}:`, 0];
    if (!isLazy(member)) {
      yield* jsonParts(member);
      continue;
    }
    let count = 0;
    for await (const item of member) {
      yield [count++ === 0 ? '[' : ',', 0];
      yield* jsonParts(item);
    }
    yield [count === 0 ? '[]' : ']', 0];
  }
  yield ['}', 0];
}

function isLazy(member: unknown): member is AsyncIterable<unknown> {
  return typeof member === 'object' && member !== null && Symbol.asyncIterator in member;
}
