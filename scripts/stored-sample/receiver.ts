import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

interface Receiver {
  port: number;
  url: string;
  close(): Promise<void>;
}

/**
 * Leaves a webhook in each state: `/accepts` takes all, `/refuses` takes nothing, and `/owed` refuses each delivery
 * once and never answers its retry.
 */
export async function startReceiver(): Promise<Receiver> {
  const refused = new Set<unknown>();
  const server = createServer(({ url, headers }, response) => {
    if (url === '/owed' && refused.has(headers['webhook-id'])) return;
    if (url === '/owed') refused.add(headers['webhook-id']);
    response.writeHead(url === '/accepts' ? 204 : 500).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
