import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';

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
  app: { fetch: Parameters<typeof getRequestListener>[0] },
  { host = '127.0.0.1', port = 0 }: ListenOptions = {},
): Promise<Listener> {
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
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
