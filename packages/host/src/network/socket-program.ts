/** Each names a port on loopback. */
export type SocketRequest = { listen: number } | { bind: number } | { connect: number };

/**
 * The process that makes sockets in a namespace and hands them to its parent. It runs from its own source text, so it
 * may use no name from outside. A socket is paused, so that no byte is read on this side.
 */
export function makeSockets(): void {
  const net = process.getBuiltinModule('node:net');
  const dgram = process.getBuiltinModule('node:dgram');
  // The input ends with the server. Node emits no `disconnect` while it waits to hear that a socket has arrived.
  process.stdin
    .on('error', () => {})
    .on('close', () => process.exit())
    .resume();
  process.on('message', ({ id, ...request }: SocketRequest & { id: number }) => {
    const fail = ({ code }: NodeJS.ErrnoException): unknown => process.send?.({ id, code });
    if ('listen' in request) {
      const server = net.createServer().on('error', fail);
      server.listen(request.listen, '127.0.0.1', () => process.send?.({ id }, server));
    } else if ('bind' in request) {
      const socket = dgram.createSocket('udp4').on('error', fail);
      socket.bind(request.bind, '127.0.0.1', () => process.send?.({ id }, socket));
    } else {
      const attempt = (host: string, otherwise: (error: Error) => void): void => {
        const socket = new net.Socket().pause().on('error', otherwise);
        socket.connect({ host, port: request.connect, noDelay: true }, () => process.send?.({ id }, socket));
      };
      attempt('127.0.0.1', (error) => attempt('::1', () => fail(error)));
    }
  });
}
