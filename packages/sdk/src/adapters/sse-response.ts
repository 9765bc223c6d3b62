import { ProtocolError } from '@harness-runtime/protocol';

const KEEP_ALIVE_MS = 15_000;

/** Reads only as fast as the client does. A client that goes away aborts the signal. */
export function sseResponse(
  frames: (signal: AbortSignal) => AsyncGenerator<object | string, void>,
  headers: Record<string, string> = {},
): Response {
  const left = new AbortController();
  const source = frames(left.signal);
  const encoder = new TextEncoder();
  let keepAlive: ReturnType<typeof setInterval> | undefined;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      keepAlive = setInterval(() => controller.enqueue(encoder.encode(': keep-alive\n\n')), KEEP_ALIVE_MS);
      const { done, value } = await source.next().finally(() => clearInterval(keepAlive));
      if (left.signal.aborted) return;
      if (done) return controller.close();
      controller.enqueue(
        encoder.encode(`data: ${typeof value === 'string' ? value : JSON.stringify(value)}\n\n`),
      );
    },
    async cancel() {
      clearInterval(keepAlive);
      left.abort();
      await source.return();
    },
  });
  return new Response(body, {
    headers: {
      'content-type': 'text/event-stream',
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
      ...headers,
    },
  });
}

/** Any other error is the application's to handle, and may say more than a client should learn. */
export function refusalOf(error: unknown): ProtocolError {
  if (error instanceof ProtocolError) return error;
  throw error;
}

export function problemResponse(error: unknown): Response {
  const refusal = refusalOf(error);
  return Response.json(refusal, { status: refusal.status });
}
