import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';

const LIMITS = { maxBytes: 2 ** 30, maxMs: 5 * 60_000 };

/**
 * Reads and drops what is left of a request's body once it has been answered, and only then lets the connection close.
 * Many clients read nothing until they have sent everything. Closing on their bytes resets the connection, which
 * destroys the reply (RFC 9112, section 9.6).
 */
export function discardUnreadBodies(server: Server, limits = LIMITS): Server {
  return server.prependListener('request', (request, response) => {
    const { socket } = request;
    // Before Node's own listener, which closes the connection.
    response.prependListener('finish', () => {
      if (!request.complete && !socket.destroyed) discardRest(request, socket, limits);
    });
  });
}

function discardRest(request: IncomingMessage, socket: Socket, { maxBytes, maxMs }: typeof LIMITS): void {
  const { destroySoon, bytesRead: readBefore } = socket;
  const timer = setTimeout(() => socket.destroy(), maxMs).unref();
  const stopTimer = (): void => clearTimeout(timer);
  socket.once('close', stopTimer);
  // Node calls this after a connection's last reply, and has no setting to close only the sending half.
  socket.destroySoon = () => void socket.end();

  request.unpipe().removeAllListeners('data').removeAllListeners('readable');
  request.on('data', () => {
    if (socket.bytesRead - readBefore > maxBytes) return void socket.destroy();
    // A socket hands over megabytes in one turn of the event loop, if it is let.
    request.pause();
    setImmediate(() => request.resume());
  });
  request.resume().once('end', () => {
    stopTimer();
    socket.off('close', stopTimer).destroySoon = destroySoon;
    if (socket.writableEnded) socket.destroySoon();
  });
}
