import { writeJson } from './fair-share/json-steps.ts';
import type { TenantShare } from './fair-share/loop-share.ts';

/** A large value is written in short steps, with rests between. */
export async function jsonReply(
  value: unknown,
  status: number,
  headers: Record<string, string>,
  share: TenantShare,
): Promise<Response> {
  const parts: Buffer[] = [];
  await writeJson(value, share, (text) => parts.push(Buffer.from(text)));
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const init = { status, headers: { ...headers, 'content-length': String(length) } };
  if (parts.length === 1) return new Response(parts[0], init);
  const body = new ReadableStream<Uint8Array>({
    pull(controller) {
      const part = parts.shift();
      if (part) controller.enqueue(part);
      else controller.close();
    },
  });
  return new Response(body, init);
}
