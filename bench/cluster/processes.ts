import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** Empty for a process that has ended. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields of `stat` after the name, which may hold spaces. */
function statOf(pid: number): number[] {
  const line = read(pid, 'stat');
  return line
    .slice(line.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number);
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const parentOf = (pid: number): number => statOf(pid)[1] ?? 0;

export function descendantsOf(root: number): number[] {
  const children = Map.groupBy(readdirSync('/proc').map(Number).filter(Boolean), parentOf);
  const below = (pid: number): number[] =>
    (children.get(pid) ?? []).flatMap((child) => [child, ...below(child)]);
  return below(root);
}

/** User and system time so far, with that of all its children, living or not. */
export function cpuMsOf(root: number): number {
  return MS_PER_TICK * sum([root, ...descendantsOf(root)].flatMap((pid) => statOf(pid).slice(11, 15)));
}

export function megabytesOf(pids: number[], field: 'VmRSS' | 'RssAnon'): number {
  return (
    (sum(pids.map((pid) => Number(read(pid, 'status').match(`${field}:\\s*(\\d+)`)?.[1] ?? 0))) * 1024) / 1e6
  );
}
