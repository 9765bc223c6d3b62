import { once } from 'node:events';
import { connect } from 'node:net';

/** More than the system's buffers hold, so that the server has to read it. */
const BODY = Buffer.alloc(16 * 2 ** 20, ' ');

export const WAYS_TO_SEND = [
  { version: '1.1', connection: 'close' },
  { version: '1.1', connection: 'close', chunked: true },
  { version: '1.1', connection: 'keep-alive' },
  { version: '1.0', connection: 'close' },
];

/** Writes a whole large body before it reads anything, as Python's urllib does. Gives the reply's status. */
export async function blockingPost(origin, path, { version, connection, chunked }, headers = {}) {
  const { port, host } = new URL(origin);
  const socket = connect({ port, host: '127.0.0.1', allowHalfOpen: true }).pause();
  const framing = chunked ? { 'transfer-encoding': 'chunked' } : { 'content-length': BODY.length };
  const lines = Object.entries({ host, connection, ...framing, ...headers }).map((pair) => pair.join(': '));
  try {
    await new Promise((resolve, reject) => {
      socket.on('error', reject).write(`POST ${path} HTTP/${version}\r\n${lines.join('\r\n')}\r\n\r\n`);
      if (chunked) socket.write(`${BODY.length.toString(16)}\r\n`);
      socket.write(BODY);
      socket.write(chunked ? '\r\n0\r\n\r\n' : '', (error) => (error ? reject(error) : resolve()));
    });
    const [reply] = await once(socket.resume(), 'data');
    return Number(String(reply).split(' ')[1]);
  } finally {
    socket.destroy();
  }
}
