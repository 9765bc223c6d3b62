import type { Server } from 'node:http';

const MAX_WAITING = 16;
/** Tells Node's parser that what follows is not HTTP. */
const STOP_PARSING = 2;

/**
 * Closes a connection that sends many requests without waiting for answers. Node would parse and keep all that one
 * read brings, which is thousands, at 4 MB and tens of milliseconds a connection.
 */
export function limitPipelining(server: Server): Server {
  const waiting = new WeakMap<object, number>();
  return server.on('request', ({ socket }, response) => {
    if (response.socket) return;
    const count = (waiting.get(socket) ?? 0) + 1;
    waiting.set(socket, count);
    response.once('socket', () => waiting.set(socket, (waiting.get(socket) ?? 1) - 1));
    if (count <= MAX_WAITING) return;
    // Destroying the socket does not stop the parser within a read, and no public call does.
    const { parser } = socket as { parser?: { onIncoming: unknown } };
    if (parser) parser.onIncoming = () => STOP_PARSING;
    socket.destroy();
  });
}
