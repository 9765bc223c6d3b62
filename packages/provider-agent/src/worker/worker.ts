import type { Command, HostProcess, SessionHost } from '@harness-runtime/core';
import { readJsonLines } from '@harness-runtime/host';
import { messageOf } from '@harness-runtime/util/internal';
import { z } from 'zod';
import { type FileOperations, fileOperations } from './file-operations.ts';
import { type OutsideOperations, outsideOperations } from './outside-operations.ts';
import { serve } from './serve.ts';

type Operations = FileOperations & OutsideOperations;
type Name = keyof Operations;
type ResultOf<Each extends Name> = Awaited<ReturnType<Operations[Each]>>;

const SOURCE = `(${serve})({ ...(${fileOperations})(), ...(${outsideOperations})() })`;
const MAX_REPLY_BYTES = 128 * 2 ** 20;

const Reply = z.object({ id: z.int(), type: z.enum(['progress', 'result', 'error']), value: z.unknown() });
const Found = z.object({ lines: z.array(z.string()), complete: z.boolean() });
const RESULTS: { [Each in Name]: z.ZodType<ResultOf<Each>> } = {
  read: z.object({ text: z.string(), exact: z.boolean() }).nullable(),
  write: z.null(),
  remove: z.null(),
  list: Found,
  search: Found,
  run: z.object({ output: z.string(), failure: z.string().optional() }),
  fetch: z.null(),
};

export interface RequestOptions {
  signal?: AbortSignal | undefined;
  /** Throwing cancels the request. */
  onProgress?: ((value: unknown) => void | Promise<void>) | undefined;
}

interface Waiter extends RequestOptions {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/**
 * The one process of a session through which the agent touches files, programs and the network, so that the host's
 * sandbox holds for all of them. It starts at the first request, and again if it has died.
 */
export class Worker {
  readonly #host: SessionHost;
  readonly #command: Command;
  readonly #waiters = new Map<number, Waiter>();
  #process: Promise<HostProcess> | undefined;
  #lastId = 0;

  constructor(host: SessionHost, { env, readOnly }: Pick<Command, 'env' | 'readOnly'>) {
    this.#host = host;
    this.#command = {
      command: process.execPath,
      args: ['--no-warnings', '-e', SOURCE],
      env: { NODE_USE_ENV_PROXY: '1', ...env },
      readOnly,
    };
  }

  async request<Each extends Name>(
    name: Each,
    input: Parameters<Operations[Each]>[0],
    { signal, onProgress }: RequestOptions = {},
  ): Promise<ResultOf<Each>> {
    this.#process ??= this.#start();
    const child = await this.#process;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const abort = (): void => reject(signal?.reason);
    this.#waiters.set(id, { resolve, reject, onProgress });
    signal?.addEventListener('abort', abort);
    child.write(`${JSON.stringify({ id, name, input })}\n`);
    try {
      return RESULTS[name].parse(await promise) as ResultOf<Each>;
    } catch (error) {
      child.write(`${JSON.stringify({ id })}\n`);
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#waiters.delete(id);
    }
  }

  async #start(): Promise<HostProcess> {
    const child = await this.#host.spawn(this.#command);
    void this.#listen(child)
      .then(async () => {
        const { exitCode, signal, stderrTail } = await child.exited;
        return `${signal ?? `status ${exitCode}`} ${stderrTail.slice(-500)}`.trim();
      }, messageOf)
      .then(async (cause) => {
        await child.kill();
        this.#process = undefined;
        const error = new Error(`The process that runs the agent's tools ended (${cause}).`);
        for (const waiter of this.#waiters.values()) waiter.reject(error);
      });
    return child;
  }

  async #listen(child: HostProcess): Promise<void> {
    for await (const lines of readJsonLines(child.stdout, { maxLineBytes: MAX_REPLY_BYTES })) {
      for (const line of lines) {
        const reply = Reply.safeParse('value' in line && line.value).data;
        if (!reply) throw new Error('it wrote a line that is no reply');
        const waiter = this.#waiters.get(reply.id);
        try {
          if (reply.type === 'error') throw new Error(String(reply.value));
          if (reply.type === 'result') waiter?.resolve(reply.value);
          else await waiter?.onProgress?.(reply.value);
        } catch (error) {
          waiter?.reject(error);
        }
      }
    }
  }
}
