import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Client } from '@harness-runtime/sdk';
import { messageOf } from '@harness-runtime/util/internal';
import { connect, print, type ServerOptions } from '../connect.ts';
import { interruption, systemCodeOf } from '../exit.ts';
import { printable } from '../terminal/text.ts';

const LOOPBACK = '127.0.0.1';

export async function forward(
  id: string,
  port: number,
  options: ServerOptions & { localPort?: number },
): Promise<void> {
  const client = await connect(options);
  const stop = interruption();
  const done = new AbortController();
  const signal = AbortSignal.any([stop, done.signal]);
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    void forwardConnection(client, id, port, socket, signal);
  });
  try {
    const { ended } = await client.holdSession(id, { signal });
    // So that a wrong port shows now, and not as an empty page.
    await (await client.connectToPort(id, port, { signal })).readable.cancel();
    const localPort = await listen(server, options.localPort, port);
    const url = `http://${LOOPBACK}:${localPort}`;
    print(options, { url, localPort, port }, `Forwarding ${url} to port ${port} of ${id}. Ctrl-C stops.`);
    await ended;
    if (!stop.aborted)
      throw new Error('The server has ended the forward: it has stopped, or the key is revoked.');
  } finally {
    done.abort();
    server.close();
  }
}

/** With no port chosen, it takes the agent's own if that is free, since pages often link to it. */
async function listen(server: Server, chosen: number | undefined, port: number): Promise<number> {
  const on = (wanted: number): Promise<unknown> => once(server.listen(wanted, LOOPBACK), 'listening');
  await on(chosen ?? port).catch((cause) => {
    if (chosen === undefined) return on(0);
    const message = `Could not listen on port ${chosen} (${systemCodeOf(cause)}). Choose another with --local-port.`;
    throw new Error(message, { cause });
  });
  return (server.address() as AddressInfo).port;
}

async function forwardConnection(
  client: Client,
  id: string,
  port: number,
  socket: Socket,
  stop: AbortSignal,
): Promise<void> {
  const closed = new AbortController();
  const signal = AbortSignal.any([stop, closed.signal]);
  socket.on('error', () => closed.abort());
  try {
    const { readable, writable } = await client.connectToPort(id, port, { signal });
    // A server may answer and close before it has read all, and its answer must still arrive.
    const sending = pipeline(socket.iterator({ destroyOnReturn: false }), Writable.fromWeb(writable)).catch(
      () => {},
    );
    const left = once(signal, 'abort');
    await pipeline(readable, socket, { signal }).then(
      () => Promise.race([sending, left]),
      () => {},
    );
  } catch (error) {
    if (!signal.aborted) console.error(printable(messageOf(error)));
  } finally {
    closed.abort();
    socket.destroy();
  }
}
