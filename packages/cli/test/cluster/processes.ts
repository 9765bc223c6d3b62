import { execFileSync } from 'node:child_process';
import { CACHE_DIR } from '../support.ts';

function livingProcesses() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  })
    .split('\n')
    .map((line) => /^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)/.exec(line))
    .filter(Boolean)
    .map(([, pid, parent, args]) => ({ pid: Number(pid), parent: Number(parent), args }));
}

/** The ids of the installed harnesses that a node has started, with those of their sandboxes. */
export function harnessesOf(node) {
  const processes = livingProcesses();
  const below = (pid) =>
    processes.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(node.pid)
    .filter(({ args }) => args.includes(CACHE_DIR))
    .map(({ pid }) => pid);
}

export const stillAlive = (pids) =>
  livingProcesses()
    .map(({ pid }) => pid)
    .filter((pid) => pids.includes(pid));
