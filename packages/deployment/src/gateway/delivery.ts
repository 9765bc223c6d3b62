import type { ServerResponse } from 'node:http';
import type { ModelFault } from '@harness-runtime/formats/internal';
import type { Usage } from '@harness-runtime/protocol';

/** An endpoint's reply, which is counted and has its secrets taken out as it is read. */
export interface MeteredReply {
  status: number;
  /** Only those that a harness may see. */
  headers: Record<string, string>;
  chunks: AsyncIterable<Buffer>;
  /** Whether the chunk that was read last ends the reply. */
  isOver(): boolean;
  /**
   * Charges the call, the first time that it is asked. It must be awaited before the harness sees the end.
   * `unusable` says why a reply that may look whole could not be given to the harness.
   */
  settle(unusable?: ModelFault): Promise<{ usage?: Usage | undefined }>;
}

/** Gives a reply to the harness. If it rejects, the harness's connection is cut. */
export type Delivery = (reply: MeteredReply, response: ServerResponse) => Promise<void>;

export const passOn: Delivery = async (reply, response) => {
  response.writeHead(reply.status, reply.headers).flushHeaders();
  for await (const chunk of reply.chunks) {
    if (reply.isOver()) await reply.settle();
    if (!response.destroyed && !response.write(chunk)) await drained(response);
  }
  await reply.settle();
  response.end();
};

/** Resolves when the harness has taken what was written, or has hung up. */
export function drained(response: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      response.off('drain', done).off('close', done);
      resolve();
    };
    response.on('drain', done).on('close', done);
  });
}

export function sendJson(
  response: ServerResponse,
  {
    status = 200,
    headers,
    body,
  }: { status?: number; headers?: Record<string, string> | undefined; body: object },
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
