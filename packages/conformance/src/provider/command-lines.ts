import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

/** The command lines that hold a text. A harness may run in a PID namespace, where its own pids mean nothing here. */
export async function commandLinesWith(text: string): Promise<string[]> {
  const lines = process.platform === 'linux' ? await fromProc() : await fromPs();
  return lines.filter((line) => line.includes(text)).map((line) => line.trim());
}

async function fromProc(): Promise<string[]> {
  const lines: string[] = [];
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    // A process may end between the listing and the read.
    const line = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
    lines.push(line.replaceAll('\0', ' '));
  }
  return lines;
}

async function fromPs(): Promise<string[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'args='], { maxBuffer: 2 ** 26 });
  return stdout.split('\n');
}
