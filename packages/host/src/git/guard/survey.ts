import { basename, dirname } from 'node:path';
import { findTool, runFind } from '../../find.ts';
import type { RawPath } from '../../snapshots/raw-paths.ts';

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

async function find(args: string[]): Promise<RawPath[]> {
  const paths: RawPath[] = [];
  const deadline = performance.now() + TIME_LIMIT_MS;
  let size = 0;
  const { wasStopped } = await runFind((await findTool('find')) ?? 'find', args, {
    onRecords(records) {
      size += records.length;
      for (const path of records.split('\0')) paths.push(path);
    },
    shouldStop: () => size > MAX_OUTPUT_BYTES || performance.now() > deadline,
  });
  if (wasStopped) throw new Error('the workspace is too large to search');
  return paths;
}
