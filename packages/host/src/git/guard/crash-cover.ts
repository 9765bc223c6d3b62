// The last sweep must happen even if the server is killed, so each baseline is also kept on disk while it is in use.

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { writePrivateFile } from '../../directories.ts';
import { unlessMissing } from '../../missing.ts';
import { identityOf, listProcesses } from '../../process-table.ts';
import { Baseline, type Learned } from './baseline.ts';
import { Findings } from './findings.ts';

const FOLDER = 'git-baselines';
/** It lies beside this file in the source and in the library. The command's bundle has it as an entry of its own. */
const PROGRAM = `./last-sweep${extname(import.meta.url)}`;
/** The input ends with no line only if the server has died. */
const WAIT_FOR_A_CRASH = 'read line || exec "$@"';

interface SavedBaseline {
  learned: Learned;
  /** That of the conversation which is told. */
  directory: string;
}

/** Saves the baseline, and leaves a shell that sweeps as soon as this process dies. Gives the way to call that off. */
export async function coverCrash(dataDir: string, saved: SavedBaseline): Promise<() => Promise<void>> {
  const name = join(FOLDER, `${identityOf(process.pid)}-${randomUUID()}`);
  const file = await writePrivateFile(dataDir, name, serialize(saved));
  const program = [process.execPath, '--no-warnings', fileURLToPath(new URL(PROGRAM, import.meta.url))];
  const shell = spawn('/bin/sh', ['-c', WAIT_FOR_A_CRASH, 'sh', ...program, file], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'ignore', 'inherit'],
    detached: true,
  });
  // Without the shell, the next start still finds the file.
  shell.on('error', () => {}).unref();
  (shell.stdin as Socket | null)?.on('error', () => {}).unref();
  return async () => {
    shell.stdin?.end('\n');
    await rm(file, { force: true });
  };
}

/** Goes back to a saved baseline, and gives the messages about that. The conversation's next turn tells them too. */
export async function sweepSaved(file: string): Promise<string[]> {
  const bytes = await readFile(file).catch(unlessMissing);
  if (!bytes) return [];
  try {
    const { learned, directory }: SavedBaseline = deserialize(bytes);
    const findings = new Findings(learned.repository.root, directory);
    await Baseline.from(learned).sweepAll({ isWorking: false, report: findings.report }).catch(findings.fail);
    return (await findings.save()).map((message) => `In ${learned.repository.root}: ${message}`);
  } finally {
    await rm(file, { force: true });
  }
}

/** For a shell that died with its server, as when a supervisor ends a whole cgroup or the power fails. */
export async function sweepForDeadServers(dataDir: string): Promise<void> {
  const names = (await readdir(join(dataDir, FOLDER)).catch(unlessMissing)) ?? [];
  const alive = new Set(names.length > 0 ? listProcesses().map(({ identity }) => identity) : []);
  for (const name of names.filter((each) => /^\d/.test(each) && !alive.has(each.split('-')[0] ?? ''))) {
    const messages = await sweepSaved(join(dataDir, FOLDER, name)).catch((error) => [
      `What an agent left for git before a crash could not be checked: ${error}`,
    ]);
    // The changes may be the user's own by now, and that conversation may never have another turn.
    for (const message of messages) process.emitWarning(message);
  }
}
