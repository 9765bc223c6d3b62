import type { OperationCall } from './serve.ts';

export interface OutsideOperations {
  /** Its progress is the start of the output, as it comes. Past `maxLength`, the middle of the output is left out. */
  run(input: Program, call: OperationCall): Promise<ProgramEnd>;
  /** Its progress is `{status, headers}`, and then each piece of the body in base64. It follows no redirect. */
  fetch(input: HttpRequest, call: OperationCall): Promise<null>;
}

export interface Program {
  /** The first that is on PATH is run. */
  names: string[];
  args: string[];
  env?: Record<string, string>;
  timeoutMs: number;
  maxLength: number;
}

export interface ProgramEnd {
  output: string;
  /** Absent when it exited with 0. */
  failure?: string | undefined;
}

interface HttpRequest {
  url: string;
  method: string;
  headers: [string, string][];
  body: string | undefined;
}

/** Runs in the worker: see `serve`. */
export function outsideOperations(): OutsideOperations {
  const { existsSync } = process.getBuiltinModule('node:fs');
  const { spawn } = process.getBuiltinModule('node:child_process');
  /** A process in the background may hold the pipes open for ever. */
  const DRAIN_MS = 200;

  /** A relative folder on PATH would let the workspace supply the program. */
  function find(names: string[]): string {
    const folders = (process.env.PATH ?? '').split(':').filter((folder) => folder.startsWith('/'));
    const found = names.flatMap((name) => folders.map((folder) => `${folder}/${name}`)).find(existsSync);
    if (!found) throw new Error(`${names.join(' or ')} is not installed.`);
    return found;
  }

  function run(program: Program, { signal, progress }: OperationCall): Promise<ProgramEnd> {
    const { names, args, env, timeoutMs, maxLength } = program;
    const child = spawn(find(names), args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    const half = Math.floor(maxLength / 2);
    let [head, tail, length, isOver] = ['', '', 0, false];
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.setEncoding('utf8').on('data', (text: string) => {
        if (isOver) return;
        const start = text.slice(0, half - head.length);
        if (start) progress(start);
        head += start;
        tail = (tail + text.slice(start.length)).slice(-half);
        length += text.length;
      });
    }
    let stoppedFor: string | undefined;
    function stop(reason: string): void {
      stoppedFor = reason;
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
    }
    const timer = setTimeout(stop, timeoutMs, `It was stopped at its time limit of ${timeoutMs} ms.`);
    signal.addEventListener('abort', () => stop('It was cancelled.'));

    return new Promise((resolve, reject) => {
      child.on('error', reject).on('exit', (code, killedBy) => {
        clearTimeout(timer);
        function finish(): void {
          isOver = true;
          const missing = length - head.length - tail.length;
          const output = head + (missing > 0 ? `\n[${missing} characters are left out.]\n` : '') + tail;
          const failure = killedBy ? `It was ended by ${killedBy}.` : `It exited with status ${code}.`;
          resolve({ output, failure: code === 0 ? undefined : (stoppedFor ?? failure) });
        }
        child.on('close', finish);
        setTimeout(() => setImmediate(finish), DRAIN_MS);
      });
    });
  }

  return {
    run,
    async fetch({ url, ...request }, { signal, progress }) {
      const response = await fetch(url, { ...request, redirect: 'manual', signal });
      progress({ status: response.status, headers: [...response.headers] });
      for await (const chunk of response.body ?? []) progress(Buffer.from(chunk).toString('base64'));
      return null;
    },
  };
}
