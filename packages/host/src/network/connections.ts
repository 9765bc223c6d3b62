import type { Server, Socket } from 'node:net';
import type { HostScope } from '@harness-runtime/core';

const MAX_OF_A_LISTENER = 512;
/** A connection that leads out is two sockets. */
const MAX_SOCKETS_OF_A_TENANT = 4096;
/** So a session still reaches its model while others of its tenant hold all the rest. */
const SOCKETS_OF_EVERY_SESSION = 64;

/** The whole process shares one supply of descriptors. */
const socketsByTenant = new Map<string, Set<Socket>>();

/** One session's listeners and sockets, which end together. */
export class Connections {
  readonly pace: HostScope['pace'];
  readonly #tenant: string;
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();

  constructor(tenant: string, pace?: HostScope['pace']) {
    this.pace = pace;
    this.#tenant = tenant;
  }

  accept(server: Server): Server {
    this.#servers.push(server);
    server.maxConnections = MAX_OF_A_LISTENER;
    return server
      .prependListener('connection', (socket) => (this.#hasRoom() ? this.add(socket) : socket.destroy()))
      .on('error', () => {});
  }

  add(socket: Socket): Socket {
    if (socket.destroyed || this.#sockets.has(socket)) return socket;
    const ofTenant = socketsByTenant.get(this.#tenant) ?? new Set();
    socketsByTenant.set(this.#tenant, ofTenant.add(socket));
    this.#sockets.add(socket);
    return socket.once('close', () => {
      this.#sockets.delete(socket);
      ofTenant.delete(socket);
      if (ofTenant.size === 0) socketsByTenant.delete(this.#tenant);
    });
  }

  async close(): Promise<void> {
    const closing = this.#servers.map((server) => new Promise((resolve) => server.close(resolve)));
    for (const socket of this.#sockets) socket.destroy();
    await Promise.all(closing);
  }

  #hasRoom(): boolean {
    const ofTenant = socketsByTenant.get(this.#tenant)?.size ?? 0;
    return this.#sockets.size < SOCKETS_OF_EVERY_SESSION || ofTenant < MAX_SOCKETS_OF_A_TENANT;
  }
}
