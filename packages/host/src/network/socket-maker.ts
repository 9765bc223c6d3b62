import type { Socket as DatagramSocket } from 'node:dgram';
import type { Server, Socket } from 'node:net';
import type { Child, MessageListener } from '../launcher/child.ts';
import { closed, complaintOf, setRef, startChild } from '../launcher/start-child.ts';
import { makeSockets, type SocketRequest } from './socket-program.ts';

const IDLE_MS = 10_000;

interface Running {
  /** Gives nothing if it could not be started. */
  child: Promise<Child | undefined>;
  waiting: Map<number, PromiseWithResolvers<unknown>>;
  idleTimer?: NodeJS.Timeout;
}

/**
 * Makes sockets in a network namespace, which Node cannot enter. A short-lived process there hands each one over, and a
 * socket stays in the namespace in which it was made. So no relay runs beside a harness, and no path leads to the server.
 */
export class SocketMaker {
  readonly #entry: () => readonly string[];
  #running: Running | undefined;
  #lastId = 0;

  /** `entry` gives the command that runs its arguments in the namespace. */
  constructor(entry: () => readonly string[]) {
    this.#entry = entry;
  }

  /** Call `stop` afterwards, or the process would go on accepting connections too. */
  listen(port: number): Promise<Server> {
    return this.#ask({ listen: port }) as Promise<Server>;
  }

  /** As `listen`, for UDP. */
  bind(port: number): Promise<DatagramSocket> {
    return this.#ask({ bind: port }) as Promise<DatagramSocket>;
  }

  /** Tries IPv4's loopback and then IPv6's, since `localhost` gives a server either. */
  async connect(port: number): Promise<Socket> {
    const socket = (await this.#ask({ connect: port })) as Socket;
    socket.allowHalfOpen = true;
    return socket.on('error', () => {});
  }

  stop(): void {
    clearTimeout(this.#running?.idleTimer);
    void this.#running?.child.then((child) => child?.kill('SIGKILL'));
    this.#running = undefined;
  }

  async #ask(request: SocketRequest): Promise<unknown> {
    this.#running ??= this.#start();
    const running = this.#running;
    const { child, waiting } = running;
    const id = ++this.#lastId;
    const answer = Promise.withResolvers<unknown>();
    waiting.set(id, answer);
    clearTimeout(running.idleTimer);
    void child.then((started) => {
      if (started) setRef(started, true);
      started?.send({ id, ...request });
    });
    try {
      return await answer.promise;
    } finally {
      waiting.delete(id);
      if (waiting.size === 0 && this.#running === running) {
        void child.then((started) => started && setRef(started, false));
        running.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      }
    }
  }

  #start(): Running {
    const [program = '', ...args] = [...this.#entry(), process.execPath, '-e', `(${makeSockets})()`];
    const waiting: Running['waiting'] = new Map();
    const lost = (cause: string): undefined => {
      if (this.#running === running) this.stop();
      for (const { reject } of waiting.values()) reject(new Error(cause));
    };
    const onMessage: MessageListener = (message, handle) => {
      const { id, code = 'EMFILE' } = message as { id: number; code?: string };
      if (handle) waiting.get(id)?.resolve(handle);
      else waiting.get(id)?.reject(Object.assign(new Error(code), { code }));
    };
    const child = startChild({ program, args, cwd: '/', env: {} }, onMessage).then(
      (started) => {
        const complaint = complaintOf(started);
        void closed(started).then(() => lost(complaint() || 'the process that makes its sockets has ended'));
        return started;
      },
      (error: Error) => lost(error.message),
    );
    const running: Running = { child, waiting };
    return running;
  }
}
