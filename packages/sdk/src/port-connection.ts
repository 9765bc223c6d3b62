import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import {
  type ConnectionFrame,
  ConnectionFrameSchema,
  MAX_SEND_BYTES,
} from '@harness-runtime/protocol/internal';
import { ClientError } from './client-error.ts';
import { EVENT_STREAM, readFrames } from './event-stream.ts';
import { type OpenReply, parseReply, type RequestOptions, type Transport } from './transport.ts';

/** A TCP connection. Each direction ends by itself. Cancelling `readable`, or the signal, ends both. */
export interface PortConnection {
  readable: ReadableStream<Uint8Array>;
  writable: WritableStream<Uint8Array>;
}

export async function connectToPort(
  transport: Transport,
  conversationId: string,
  port: number,
  { signal }: RequestOptions = {},
): Promise<PortConnection> {
  const reply = await openStream(transport, conversationId, { port }, signal);
  const frames = framesOf(reply);
  const id = (await frames.next()).value?.id;
  if (!id) throw brokenOff();
  const send = (body: object): Promise<void> =>
    transport.request({
      route: DEPLOYMENT_ROUTES.sendToConnection,
      parameters: { id },
      body,
      once: true,
      signal,
    });

  return {
    readable: new ReadableStream({
      async pull(controller) {
        const { value: frame } = await frames.next();
        if (!frame) throw brokenOff();
        if (!frame.end) return controller.enqueue(fromBase64(frame.data ?? ''));
        controller.close();
        // The stream stays open for as long as the other direction does.
        frames.next().catch(() => {});
      },
      cancel: () => reply.exchange.close(),
    }),
    writable: new WritableStream({
      async write(bytes) {
        for (let at = 0; at < bytes.length; at += MAX_SEND_BYTES)
          await send({ data: toBase64(bytes.subarray(at, at + MAX_SEND_BYTES)) });
      },
      close: () => send({ end: true }),
      abort: () => reply.exchange.close(),
    }),
  };
}

export async function holdSession(
  transport: Transport,
  conversationId: string,
  { signal }: RequestOptions = {},
): Promise<{ ended: Promise<void> }> {
  const frames = framesOf(await openStream(transport, conversationId, {}, signal));
  async function drain(): Promise<void> {
    while (!(await frames.next()).done);
  }
  return { ended: drain().catch(() => {}) };
}

function openStream(
  transport: Transport,
  id: string,
  body: object,
  signal?: AbortSignal,
): Promise<OpenReply> {
  return transport.open(
    { route: DEPLOYMENT_ROUTES.connectToPort, parameters: { id }, body, signal },
    EVENT_STREAM,
  );
}

async function* framesOf(reply: OpenReply): AsyncGenerator<ConnectionFrame, undefined> {
  for await (const frames of readFrames(reply))
    for (const frame of frames) yield parseReply(ConnectionFrameSchema, frame, 'frame of a connection');
}

function brokenOff(): ClientError {
  return new ClientError('CONNECTION_FAILED', "The connection to the agent's server broke off.");
}

function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192)
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}
