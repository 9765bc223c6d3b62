import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Child, ChildOptions, Exit, Handle, MessageListener } from './child.ts';
import type { Report, Request } from './messages.ts';

/** It lies beside this file in the source and in the library. The command's bundle has it as an entry of its own. */
const PROGRAM = `./launcher-process${extname(import.meta.url)}`;

interface Tracked {
  started: PromiseWithResolvers<Child>;
  exited: PromiseWithResolvers<Exit>;
  streams: Socket[];
  onMessage: MessageListener | undefined;
  pid?: number;
}

/** A small process that starts children for this one, whose own fork would block its event loop. It ends with this one. */
export class Launcher {
  /** False if it could not be started. */
  readonly ready: Promise<boolean>;
  readonly ended: Promise<void>;
  readonly #process: ChildProcess;
  readonly #children = new Map<number, Tracked>();
  /** The children that keep this process alive. */
  readonly #awaited = new Set<number>();
  #lastId = 0;
  #isRetired = false;

  constructor() {
    const launcher = spawn(process.execPath, [fileURLToPath(new URL(PROGRAM, import.meta.url))], {
      cwd: '/',
      env: {},
      stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
      detached: true,
    });
    this.#process = launcher;
    launcher.stdin?.on('error', () => {});
    this.ended = new Promise<void>((resolve) =>
      launcher.on('error', () => resolve()).on('close', () => resolve()),
    );
    void this.ended.then(() => this.#onEnd());
    this.ready = new Promise((resolve) => {
      void this.ended.then(() => resolve(false));
      launcher.once('message', () => {
        launcher.on('message', (report: Report, handle: Handle | undefined) =>
          this.#onReport(report, handle),
        );
        this.#update();
        resolve(true);
      });
    });
  }

  isConnected(): boolean {
    return this.#process.connected;
  }

  /** Call it once it is ready, and while it is connected. */
  start(options: ChildOptions, onMessage?: MessageListener): Promise<Child> {
    const id = ++this.#lastId;
    this.#send({ id, type: 'start', options, hasChannel: onMessage !== undefined });
    const started = Promise.withResolvers<Child>();
    this.#children.set(id, { started, exited: Promise.withResolvers(), streams: [], onMessage });
    this.#setRef(id, true);
    return started.promise;
  }

  /** Ends it once its last child has exited. */
  retire(): void {
    this.#isRetired = true;
    this.#update();
  }

  #onReport(report: Report, handle: Handle | undefined): void {
    const { id } = report;
    const child = this.#children.get(id);
    if (!child) return;
    if (report.type === 'stream' && handle) child.streams.push((handle as Socket).on('error', () => {}));
    else if (report.type === 'started') this.#onStart(id, child, report.pid);
    else if (report.type === 'message') child.onMessage?.(report.message, handle);
    else if (report.type === 'exited') child.exited.resolve(report.exit);
    else if (report.type === 'failed')
      child.started.reject(Object.assign(new Error(report.message), report.details));
    if (report.type !== 'exited' && report.type !== 'failed') return;
    this.#children.delete(id);
    this.#setRef(id, false);
  }

  #onStart(id: number, child: Tracked, pid: number): void {
    const [stdin, stdout, stderr] = child.streams;
    const kill = (signal: NodeJS.Signals): void => this.#send({ id, type: 'kill', signal });
    child.pid = pid;
    if (!stdin || !stdout || !stderr) {
      kill('SIGKILL');
      abandon(
        child,
        Object.assign(new Error('the server has run out of file descriptors'), { code: 'EMFILE' }),
      );
      return;
    }
    stdin.allowHalfOpen = true;
    child.started.resolve({
      pid,
      // It is being read, and only a write should keep this process alive.
      stdin: stdin.unref(),
      stdout,
      stderr,
      exited: child.exited.promise,
      kill,
      send: (message) => this.#send({ id, type: 'send', message }),
      setRef: (isRef) => this.#setRef(id, isRef),
    });
  }

  /** Nobody could tell how its children end, so they end now. */
  #onEnd(): void {
    for (const child of this.#children.values()) {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
      if (!child.pid) abandon(child, new Error('the launcher has ended'));
      child.exited.resolve({ exitCode: null, signal: 'SIGKILL' });
    }
    this.#children.clear();
  }

  #send(request: Request): void {
    this.#process.send(request, () => {});
  }

  #setRef(id: number, isRef: boolean): void {
    if (isRef && this.#children.has(id)) this.#awaited.add(id);
    else this.#awaited.delete(id);
    this.#update();
  }

  #update(): void {
    const isOver = this.#isRetired && this.#children.size === 0;
    if (isOver && this.#process.pid) this.#process.kill('SIGKILL');
    const method = isOver || this.#awaited.size > 0 ? 'ref' : 'unref';
    this.#process[method]();
    this.#process.channel?.[method]();
  }
}

function abandon({ streams, started }: Tracked, error: Error): void {
  for (const stream of streams) stream.destroy();
  started.reject(error);
}
