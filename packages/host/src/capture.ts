import type { CommandResult, HostProcess } from '@harness-runtime/core';

const MAX_OUTPUT_BYTES = 1024 * 1024;

/** Collects a short command's output. Past a limit the command is killed, and `stderrTail` ends with why. */
export async function capture(child: HostProcess, timeoutMs: number): Promise<CommandResult> {
  let exceeded: string | undefined;
  const stop = (limit: string): void => {
    exceeded ??= limit;
    void child.kill();
  };
  const timer = setTimeout(() => stop(`time limit of ${timeoutMs} ms`), timeoutMs);
  child.endInput();

  const chunks: Uint8Array[] = [];
  let room = MAX_OUTPUT_BYTES;
  for await (const chunk of child.stdout) {
    if (room > 0) chunks.push(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) stop(`output limit of ${MAX_OUTPUT_BYTES} bytes`);
  }
  const exit = await child.exited;
  clearTimeout(timer);

  const stdout = Buffer.concat(chunks).toString();
  if (!exceeded) return { ...exit, stdout };
  const stderrTail = `${exit.stderrTail}\nStopped at the ${exceeded}.`.trimStart();
  return { exitCode: null, signal: 'SIGKILL', stderrTail, stdout };
}
