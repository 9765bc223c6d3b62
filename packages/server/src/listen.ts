import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Pump, pumpOf } from './event-stream.ts';
import { limitPipelining } from './pipelining.ts';
import { discardUnreadBodies } from './unread-bodies.ts';

type Fetch = Parameters<typeof getRequestListener>[0];

export interface ListenOptions {
  /** 127.0.0.1 by default. */
  host?: string | undefined;
  /** A free port by default. */
  port?: number | undefined;
}

export interface Listener {
  /** The origin, with the port that was bound. */
  readonly url: string;
  /** Drops every connection. Close the runtime first, so that streams deliver their terminal events. */
  close(): Promise<void>;
}

/** Serves an app on Node. Rejects with the system's error, such as EADDRINUSE. */
export async function listen(
  app: { fetch: Fetch },
  { host = '127.0.0.1', port = 0 }: ListenOptions = {},
): Promise<Listener> {
  const fetch: Fetch = async (request, bindings) => {
    const response = (await app.fetch(request, bindings)) as Response;
    const pump = response.headers.get('content-type') === 'text/event-stream' && pumpOf(response.body);
    if (!pump) return response;
    sendStream(pump, response, bindings.outgoing as ServerResponse);
    return RESPONSE_ALREADY_SENT;
  };
  // Hono's own cleanup gives the rest of a body half a second, and then resets the connection.
  const options = { overrideGlobalObjects: false, autoCleanupIncoming: false };
  const server = createServer(getRequestListener(fetch, options));
  discardUnreadBodies(limitPipelining(server));
  await once(server.listen({ port, host, backlog: 4096 }), 'listening');
  const bound = (server.address() as AddressInfo).port;
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${bound}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      // One turn of the event loop lets replies that are ready reach their sockets.
      await new Promise((resolve) => setImmediate(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

/** The headers are those of the finished response, so what a middleware added is kept. */
function sendStream(pump: Pump, { status, headers }: Response, outgoing: ServerResponse): void {
  if (outgoing.destroyed) return;
  const left = new AbortController();
  let onDrain: ((value?: unknown) => void) | undefined;
  outgoing.on('drain', () => onDrain?.());
  outgoing.on('close', () => {
    left.abort();
    onDrain?.();
  });
  outgoing.writeHead(status, [...headers].flat());

  const write = (text: string): Promise<unknown> | undefined => {
    // Left to itself, Node would hold the write back until every other stream of this commit has been framed.
    outgoing.socket?.cork();
    const hasRoom = outgoing.write(text);
    outgoing.socket?.uncork();
    if (hasRoom) return undefined;
    return new Promise((resolve) => {
      onDrain = resolve;
    });
  };
  void pump({ write, left: left.signal }).then(() => outgoing.end());
}
