import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { pipeline } from 'node:stream';
import { discardUnreadBodies } from '@harness-runtime/server/internal';
import { onTestFinished } from 'vitest';

/** Sends each request to the next of `targets`. It repeats nothing: when a node breaks off, so does the connection. */
export async function startProxy() {
  const targets = new Set<string>();
  const forwarded = [];
  const server = createServer((incoming, outgoing) => {
    const { method, url: path } = incoming;
    // On a busy machine, an idle connection can be closed just as it is used again. The reply passes this on to the client.
    const headers = { ...incoming.headers, connection: 'close' };
    const target = [...targets][forwarded.length % targets.size];
    if (!target) return outgoing.destroy();
    forwarded.push({ target, path });
    const upstream = request(target, { method, path, headers }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, outgoing, () => {});
    });
    upstream.on('error', () => outgoing.headersSent || outgoing.destroy());
    outgoing.on('close', () => outgoing.writableFinished || upstream.destroy());
    incoming.pipe(upstream);
  });
  await once(discardUnreadBodies(server).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, targets, forwarded };
}
