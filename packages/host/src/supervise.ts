import type { Readable } from 'node:stream';
import type { HostProcess, ProcessExit } from '@harness-runtime/core';
import { ChunkChannel } from './chunk-channel.ts';
import type { ProcessTree } from './launch.ts';

const STDERR_TAIL_BYTES = 8 * 1024;
const DRAIN_MS = 250;

/** Ties a tree's life to its root's. `exited` resolves only when all of it is gone. */
export function supervise({ root, end }: ProcessTree): HostProcess {
  const stdout = new ChunkChannel(root.stdout);
  let stderrTail = Buffer.alloc(0);
  root.stderr.on('data', (chunk: Buffer) => {
    stderrTail = Buffer.concat([stderrTail, chunk]).subarray(-STDERR_TAIL_BYTES);
  });
  const killRequest = Promise.withResolvers<'killed'>();

  async function finish(): Promise<ProcessExit> {
    const first = await Promise.race([root.exited, killRequest.promise]);
    await end();
    const status = await root.exited;
    // What is left fits in the pipe, so it is taken whether or not anybody is reading.
    stdout.stopPausing();
    await Promise.all([drain(root.stdout), drain(root.stderr)]);
    stdout.end();
    const exit = { ...status, stderrTail: stderrTail.toString() };
    // Killed before it could join its namespace: the complaint of `nsenter` is not the program's.
    const neverRan = first === 'killed' && exit.stderrTail.startsWith('nsenter: ');
    return neverRan ? { exitCode: null, signal: 'SIGKILL', stderrTail: '' } : exit;
  }

  const exited = finish();
  return {
    stdout,
    exited,
    write(text) {
      if (root.stdin.writable) root.stdin.write(text);
    },
    endInput() {
      root.stdin.end();
    },
    async kill() {
      killRequest.resolve('killed');
      await exited;
    },
  };
}

/** Waits for the end of a pipe, but not for ever: a process outside the tree may hold it open. */
function drain(pipe: Readable): Promise<void> {
  if (pipe.closed) return Promise.resolve();
  return new Promise((resolve) => {
    // The immediate lets a late event loop read the pipe once more first.
    const timer = setTimeout(() => setImmediate(() => pipe.destroy()), DRAIN_MS);
    pipe.once('close', () => {
      clearTimeout(timer);
      resolve();
    });
  });
}
