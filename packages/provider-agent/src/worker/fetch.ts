import { z } from 'zod';
import type { Worker } from './worker.ts';

const Head = z.object({ status: z.int(), headers: z.array(z.tuple([z.string(), z.string()])) });
const WITHOUT_BODY = [204, 205, 304];

/** A `fetch` whose connections the worker makes. It follows no redirect, and a body over `maxBytes` is an error. */
export function fetchThrough(worker: Worker, maxBytes: number): typeof fetch {
  return async (resource, init) => {
    const request = new Request(resource, init);
    const { url, method } = request;
    const input = { url, method, headers: [...request.headers], body: (await request.text()) || undefined };
    const { promise, resolve, reject } = Promise.withResolvers<Response>();
    const unread = new AbortController();
    const signal = AbortSignal.any([unread.signal, ...(init?.signal ? [init.signal] : [])]);
    let bytes = 0;

    const body: ReadableStream<Uint8Array> = new ReadableStream({
      cancel: () => unread.abort(),
      start(stream) {
        function onProgress(value: unknown): void {
          if (typeof value !== 'string') {
            const head = Head.parse(value);
            resolve(new Response(WITHOUT_BODY.includes(head.status) ? null : body, head));
            return;
          }
          const chunk = Buffer.from(value, 'base64');
          bytes += chunk.length;
          if (bytes > maxBytes) throw new Error(`The response is over the limit of ${maxBytes} bytes.`);
          stream.enqueue(chunk);
        }
        worker
          .request('fetch', input, { signal, onProgress })
          .then(() => stream.close())
          .catch((error) => {
            reject(error);
            stream.error(error);
          });
      },
    });
    return promise;
  };
}
