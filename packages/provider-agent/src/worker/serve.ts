export interface OperationCall {
  signal: AbortSignal;
  /** Sends a piece of the result ahead of the rest. */
  progress(value: unknown): void;
}

export type Operations = Record<string, (input: never, call: OperationCall) => unknown>;

/**
 * The worker's main function: one JSON line for each request and reply. Like the operations, it reaches the worker
 * as its own source text, because a bundle has no files beside it. So none of them may use a name from outside itself.
 */
export function serve(operations: Operations): void {
  const running = new Map<number, AbortController>();
  const send = (message: object): void => void process.stdout.write(`${JSON.stringify(message)}\n`);

  async function handle({ id, name, input }: { id: number; name?: string; input: never }): Promise<void> {
    if (!name) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const progress = (value: unknown): void => send({ id, type: 'progress', value });
      const value = await operations[name]?.(input, { signal: controller.signal, progress });
      send({ id, type: 'result', value: value ?? null });
    } catch (error) {
      const { message, cause } = error as Error & { cause?: Error };
      send({ id, type: 'error', value: cause?.message ? `${message}: ${cause.message}` : message });
    } finally {
      running.delete(id);
    }
  }

  let partial = '';
  process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) void handle(JSON.parse(line));
  });
  process.stdin.on('end', () => process.exit());
}
