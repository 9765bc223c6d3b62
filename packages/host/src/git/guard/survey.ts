import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, dirname } from 'node:path';
import { findProgram, SYSTEM_PATH } from '../../environment.ts';
import { type RawPath, splitRecords } from '../../snapshots/raw-paths.ts';

/** No path that git can open is deeper. */
const MAX_DEPTH = '2048';
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const TIME_LIMIT_MS = 60_000;

/** The places in some directories that git could act on. */
export interface Survey {
  /** Folders that have a `.git` of any kind. */
  workTrees: RawPath[];
  /** Each `.git`, the links in one, and the folders that git can pass through though nobody can list them. */
  suspects: RawPath[];
}

export async function survey(areas: readonly string[], gitDirectories: readonly string[]): Promise<Survey> {
  const inOwn = gitDirectories.flatMap((path) => ['-o', '-path', `${path.replace(/[[\]*?\\]/g, '\\$&')}/*`]);
  const isLink = ['-type', 'l', '(', '-path', '*/.[gG][iI][tT]/*', ...inOwn, ')'];
  const isLocked = ['-type', 'd', '-perm', '-100', '!', '-perm', '-400'];
  const test = ['(', '-iname', '.git', '-o', ...isLink, '-o', ...isLocked, ')'];
  const paths = await find([...areas, '-maxdepth', MAX_DEPTH, ...test, '-print0']);
  return { workTrees: paths.filter(isDotGit).map(dirname), suspects: paths };
}

export function isDotGit(path: RawPath): boolean {
  return basename(path).toLowerCase() === '.git';
}

/** Another process does the walking, so a tree of any size costs the event loop nothing. It follows no link. */
async function find(args: string[]): Promise<string[]> {
  const program = (await findProgram('find', `${SYSTEM_PATH}:${process.env.PATH}`)) ?? 'find';
  const child = spawn(program, args, {
    env: {},
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    timeout: TIME_LIMIT_MS,
  });
  const chunks: Buffer[] = [];
  let size = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) child.kill();
    else chunks.push(chunk);
  });
  // It exits with 1 for a folder that it may not read, and has then still listed the rest.
  const [, signal] = await once(child, 'close');
  if (signal || size > MAX_OUTPUT_BYTES) throw new Error('the workspace is too large to search');
  return splitRecords(Buffer.concat(chunks));
}
