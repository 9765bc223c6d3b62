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

export interface Sink {
  /** Gives a promise while the client is behind, which also resolves when the client leaves. */
  write(text: string): Promise<unknown> | undefined;
  /** Aborts when the client leaves. */
  left: AbortSignal;
}

/** Resolves when there is no more to send. Never rejects. */
export type Pump = (sink: Sink) => Promise<void>;

const pumps = new WeakMap<object, Pump>();

/** For a body that `eventStream` made and nobody has read: a way to send it that spares the cost of a web stream. */
export function pumpOf(body: ReadableStream | null): Pump | undefined {
  return body && !body.locked ? pumps.get(body) : undefined;
}

export function eventStream(options: EventStreamOptions): ReadableStream<Uint8Array> {
  const left = new AbortController();
  let onPull: ((value?: unknown) => void) | undefined;
  const body = new ReadableStream<Uint8Array>(
    {
      pull(controller) {
        if (onPull) return onPull();
        const write = (text: string): Promise<unknown> =>
          new Promise((resolve) => {
            onPull = resolve;
            controller.enqueue(Buffer.from(text));
          });
        void pump(options, { write, left: left.signal }).then(
          () => left.signal.aborted || controller.close(),
        );
      },
      cancel() {
        left.abort();
        onPull?.();
      },
    },
    { highWaterMark: 0 },
  );
  pumps.set(body, pump.bind(undefined, options));
  return body;
}

/** Reads the log only when the client has taken the last batch, so a slow client holds nothing up. */
async function pump({ follow, keepAliveMs, onError }: EventStreamOptions, sink: Sink): Promise<void> {
  let behind: Promise<unknown> | undefined;
  const send = (text: string): void => {
    behind = sink.write(text)?.then(() => {
      behind = undefined;
    });
  };
  const timer = setInterval(() => behind || sink.left.aborted || send(KEEP_ALIVE), keepAliveMs);
  try {
    send(KEEP_ALIVE);
    for await (const events of follow(sink.left)) {
      while (behind) await behind;
      if (sink.left.aborted) return;
      send(frames(events));
    }
  } catch (error) {
    if (!sink.left.aborted) onError(error);
  } finally {
    clearInterval(timer);
  }
}

function frames(events: readonly ExecutionEvent[]): string {
  let text = '';
  for (const event of events)
    text += `id: ${event.sequence}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
  return text;
}
