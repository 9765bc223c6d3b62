import type { ExecutionEvent } from '@harness-runtime/protocol';

export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

const KEEP_ALIVE = ': keep-alive\n\n';

export interface EventStreamOptions {
  follow(signal: AbortSignal): AsyncIterable<readonly ExecutionEvent[]>;
  keepAliveMs: number;
  /** The status line has gone out by then, so the stream just ends and the client reconnects. */
  onError(error: unknown): void;
}

/** Reads the log only when the client has taken the last batch, so a slow client holds nothing up. */
export function eventStream({
  follow,
  keepAliveMs,
  onError,
}: EventStreamOptions): ReadableStream<Uint8Array> {
  const left = new AbortController();
  const batches = follow(left.signal)[Symbol.asyncIterator]();
  return new ReadableStream(
    {
      start: (controller) => controller.enqueue(Buffer.from(KEEP_ALIVE)),
      async pull(controller) {
        const timer = setInterval(() => {
          if (controller.desiredSize === 0) controller.enqueue(Buffer.from(KEEP_ALIVE));
        }, keepAliveMs);
        const next = await batches.next().catch((error) => void (left.signal.aborted || onError(error)));
        clearInterval(timer);
        if (left.signal.aborted) return;
        if (!next || next.done) controller.close();
        else controller.enqueue(Buffer.from(frames(next.value)));
      },
      async cancel() {
        left.abort();
        await batches.return?.();
      },
    },
    { highWaterMark: 0 },
  );
}

function frames(events: readonly ExecutionEvent[]): string {
  let text = '';
  for (const event of events)
    text += `id: ${event.sequence}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
  return text;
}
