import { execFile } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { openSnapshots } from '@harness-runtime/host/internal';
import { figure, median, printTable, timed, verdict } from './report.ts';
import { newDirectory } from './targets/target.ts';

const FILES = 20_000;
const FILES_PER_FOLDER = 20;

const pathOf = (file: number): string =>
  `package-${Math.floor(file / 500)}/module-${Math.floor(file / FILES_PER_FOLDER)}/file-${file}.ts`;

export async function snapshots(rounds: number): Promise<void> {
  const workspace = newDirectory();
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const settings = ['user.name=Bench', 'user.email=bench@example.com', 'gc.auto=0'].flatMap((each) => [
    '-c',
    each,
  ]);
  const git = (...args: string[]): Promise<unknown> =>
    promisify(execFile)('git', [...settings, ...args], { cwd: workspace, env });

  writeFileSync(join(workspace, '.gitignore'), 'dist/\n*.log\n');
  for (let file = 0; file < FILES; file++) {
    const path = join(workspace, pathOf(file));
    if (file % FILES_PER_FOLDER === 0) mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, `export const value = ${file};\n`.repeat(40));
  }
  // Git rereads files that are as new as its index, which would slow `git status` and flatter the ratio.
  await setTimeout(1100);
  await git('init', '--quiet');
  await git('add', '.');
  await git('commit', '--quiet', '--message=Start');

  const { sandbox } = await openSandbox({ mode: 'required' });
  const { gitSandbox } = createLocalHost({ dataDir: newDirectory(), sandbox });
  const store = openSnapshots({ directory: newDirectory(), workspace, sandbox: gitSandbox });
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const take = (): Promise<unknown> => store.take();
  const first = await timed(take);
  const samples: [number[], number[], number[]] = [[], [], []];
  let before = (await store.take()).id;
  for (let round = 0; round < rounds; round++) {
    appendFileSync(join(workspace, pathOf((round * 997) % FILES)), '// Changed.\n');
    samples[0].push(await timed(() => git('status', '--porcelain')));
    samples[1].push(await timed(take));
    samples[2].push(await timed(take));
    const { id } = await store.take();
    if ((await store.changes(before, id)).length !== 1) throw new Error('The snapshot missed the change.');
    before = id;
  }
  stalls.disable();

  const [status, changed, unchanged] = samples.map(median) as [number, number, number];
  const against = (ms: number): string =>
    `${figure(ms)} (${figure(ms / status)}x; ${verdict(ms / status, { atMost: 3 })})`;
  printTable(
    ['Snapshots, ms', 'git status', 'One file changed', 'No change', 'First', 'Longest event loop stall'],
    [[`${figure(FILES)} files`, status, against(changed), against(unchanged), first, stalls.max / 1e6]],
  );
}
