import { openAsBlob } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Config, Decision, Input } from '@harness-runtime/protocol';
import { loadSkill, readMcpServers } from './config/extensions.ts';
import { messageOf, systemCodeOf, UsageError } from './exit.ts';

export interface TaskOptions {
  instructions?: string;
  policy?: Decision;
  file?: string[];
  skill?: string[];
  mcpConfig?: string;
}

export interface Task {
  config: Config;
  text: string;
  files: File[];
}

/** Everything that the command line names is checked here, before anything starts. */
export async function readTask(prompt: string | undefined, options: TaskOptions): Promise<Task> {
  const { instructions, policy, skill, mcpConfig } = options;
  const files = await Promise.all((options.file ?? []).map(openFile));
  const config: Config = {
    instructions,
    policy: policy && { default: policy },
    skills: skill && (await Promise.all(skill.map(loadSkill))),
    mcpServers: mcpConfig === undefined ? undefined : await readMcpServers(mcpConfig),
  };
  const words = prompt ?? (process.stdin.isTTY ? '' : await text(process.stdin));
  if (words.trim() === '') {
    throw new UsageError(
      'There is no task. Give it as an argument, as in harness run "Fix the tests", or on standard input.',
    );
  }
  return { config, text: words, files };
}

export function inputOf(task: Task, fileIds: string[]): Input {
  if (fileIds.length === 0) return task.text;
  return [{ type: 'text', text: task.text }, ...fileIds.map((fileId) => ({ type: 'file' as const, fileId }))];
}

/** Its bytes are read only as they are sent. */
export async function openFile(path: string): Promise<File> {
  const entry = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch((cause) => {
      throw new UsageError(
        systemCodeOf(cause) === 'ENOENT'
          ? `The file ${path} does not exist.`
          : `Could not read ${path}: ${messageOf(cause)}`,
      );
    });
  if (!entry.isFile()) throw new UsageError(`${path} is not a plain file. Name each file by itself.`);
  return new File([await openAsBlob(path)], basename(path));
}
