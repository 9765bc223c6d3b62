import { extname } from 'node:path';
import { type ResourceLimits, type Transferable, Worker } from 'node:worker_threads';
import { createFairQueue } from './fair-queue.ts';

const MAX_THREADS = 4;
const IDLE_MS = 60_000;
/** By five steps, which leaves a thread a quarter of a processor that it shares: jobs have time limits of their own. */
const LOWER_OWN_PRIORITY = `data:text/javascript,${encodeURIComponent(
  'import os from "node:os"; try { os.setPriority(Math.min(os.getPriority() + 5, 19)); } catch {}',
)}`;

/**
 * Keeps work whose cost a caller chooses off the event loop. A thread answers each message with one of its own. Threads
 * start when they are needed, and an idle one does not keep the process alive.
 */
export class ThreadPool<Job, Answer> {
  readonly #start: () => Worker;
  readonly #queue = createFairQueue(MAX_THREADS);
  readonly #threads = new Set<Worker>();
  readonly #idle = new Map<Worker, NodeJS.Timeout>();
  #closedWith: Error | undefined;

  constructor(start: () => Worker) {
    this.#start = start;
  }

  /** Rejects with the error that ended the thread, if one did. The next job gets a new thread. */
  run(tenant: string, job: Job, handedOver: Transferable[] = []): Promise<Answer> {
    return this.#queue(tenant, async () => {
      if (this.#closedWith) throw this.#closedWith;
      const thread = this.#take();
      const answer = await this.#ask(thread, job, handedOver);
      thread.unref();
      this.#idle.set(thread, setTimeout(() => void this.#end(thread), IDLE_MS).unref());
      return answer;
    });
  }

  /** Jobs that are under way or waiting fail with this error. */
  async close(error: Error): Promise<void> {
    this.#closedWith = error;
    await Promise.all([...this.#threads].map((thread) => this.#end(thread)));
  }

  #take(): Worker {
    // The one used last, so that the others can grow idle and end.
    const rested = [...this.#idle.keys()].at(-1);
    if (rested) {
      this.#stopIdling(rested);
      rested.ref();
      return rested;
    }
    const thread = this.#start();
    this.#threads.add(thread);
    // The job hears of an error, and an idle thread has nobody to tell.
    thread.on('error', () => this.#stopIdling(thread));
    thread.on('exit', () => {
      this.#stopIdling(thread);
      this.#threads.delete(thread);
    });
    return thread;
  }

  async #ask(thread: Worker, job: Job, handedOver: Transferable[]): Promise<Answer> {
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    const onExit = (): void => reject(this.#closedWith ?? new Error('A thread ended with no answer.'));
    thread.on('message', resolve).on('error', reject).on('exit', onExit);
    try {
      thread.postMessage(job, handedOver);
      return await promise;
    } finally {
      thread.off('message', resolve).off('error', reject).off('exit', onExit);
    }
  }

  #stopIdling(thread: Worker): void {
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
  }

  #end(thread: Worker): Promise<number> {
    this.#stopIdling(thread);
    thread.ref();
    return thread.terminate();
  }
}

/**
 * The program lies beside the module that names it. In the command's bundle it is an entry of its own. Unless the thread
 * `isUrgent`, it gives way to the event loop when processors are short, since every tenant waits for that.
 */
export function startThread(
  name: string,
  moduleUrl: string,
  { isUrgent = false, ...resourceLimits }: ResourceLimits & { isUrgent?: boolean } = {},
): Worker {
  const program = new URL(`./${name}${extname(moduleUrl)}`, moduleUrl);
  // Elsewhere a priority belongs to the whole process.
  const lowering = process.platform === 'linux' && !isUrgent ? [`--import=${LOWER_OWN_PRIORITY}`] : [];
  return new Worker(program, { execArgv: ['--no-warnings', ...lowering], resourceLimits });
}
