import { openAsBlob } from 'node:fs';
import { access, constants, readFile, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Check, Config, Decision, Effort, Input, Workspace } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import { loadSkill } from './config/extensions.ts';
import { readMcpConfig } from './config/mcp-file.ts';
import { systemCodeOf, UsageError } from './exit.ts';
import { type CredentialOptions, credentialsFor } from './git-credentials.ts';

export interface TaskOptions {
  promptFile?: string;
  instructions?: string;
  policy?: Decision;
  check?: string;
  maxAttempts?: number;
  plan?: boolean;
  effort?: Effort;
  file?: string[];
  skill?: string[];
  mcpConfig?: string;
  trustWorkspace?: boolean;
}

export interface Task {
  config: Config;
  text: string;
  files: File[];
  /** Then it cannot give answers too. */
  usedStdin: boolean;
}

export interface WorkspaceOptions extends CredentialOptions {
  path?: string;
  git?: string;
  submodules?: boolean;
}

/** Everything that the command line names is checked here, before anything starts. `workspace` is its path, where that is known. */
export async function readTask(
  prompt: string | undefined,
  options: TaskOptions,
  workspace?: string,
): Promise<Task> {
  const { instructions, policy, plan, effort, skill, mcpConfig, trustWorkspace } = options;
  const check = checkOf(options);
  const files = await Promise.all((options.file ?? []).map(openFile));
  const mcp =
    mcpConfig === undefined ? undefined : await readMcpConfig(mcpConfig, { workspace, env: process.env });
  for (const warning of mcp?.warnings ?? []) console.error(`warning: ${warning}`);
  const rules = mcp?.rules.length ? mcp.rules : undefined;
  const config: Config = {
    instructions,
    mode: plan ? 'plan' : undefined,
    effort,
    check,
    trustWorkspace,
    policy: (policy || rules) && { default: policy, rules },
    skills: skill && (await Promise.all(skill.map(loadSkill))),
    mcpServers: mcp?.servers,
  };
  return { config, files, ...(await readPrompt(prompt, options.promptFile)) };
}

function checkOf({ check: command, maxAttempts }: TaskOptions): Check | undefined {
  if (command !== undefined) return { command, maxAttempts };
  if (maxAttempts === undefined) return undefined;
  throw new UsageError('--max-attempts counts the runs of a check. Name one, as in --check "npm test".');
}

async function readPrompt(
  prompt: string | undefined,
  file: string | undefined,
): Promise<Pick<Task, 'text' | 'usedStdin'>> {
  if (prompt !== undefined && file !== undefined)
    throw new UsageError('Give the task as an argument or with --prompt-file, not both.');
  const given = file ?? prompt;
  const usedStdin = given === undefined || given === '-';
  let words = prompt ?? '';
  if (usedStdin) words = process.stdin.isTTY && given === undefined ? '' : await text(process.stdin);
  else if (file !== undefined) words = await readFile(file, 'utf8').catch((cause) => refuseFile(file, cause));
  if (words.trim() !== '') return { text: words, usedStdin };
  throw new UsageError(
    file === undefined || usedStdin
      ? 'There is no task. Give it as an argument in quotes, with --prompt-file, or on standard input.'
      : `There is no task: ${file} is empty.`,
  );
}

export async function workspaceOf(options: WorkspaceOptions): Promise<Workspace | undefined> {
  const { path, git, submodules, credentialHelper } = options;
  if (!git && (submodules || credentialHelper))
    throw new UsageError(`${submodules ? '--submodules' : '--credential-helper'} is for a clone. Add --git.`);
  if (path) return { path: resolve(path) };
  if (!git) return undefined;
  const [url = '', ref] = git.split(/#(.+)/);
  return { git: { url, ref, submodules, credentials: await credentialsFor(url, options) } };
}

export function inputOf(task: Task, fileIds: string[]): Input {
  if (fileIds.length === 0) return task.text;
  return [{ type: 'text', text: task.text }, ...fileIds.map((fileId) => ({ type: 'file' as const, fileId }))];
}

/** Its bytes are read only as they are sent. */
export async function openFile(path: string): Promise<File> {
  const entry = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch((cause) => refuseFile(path, cause));
  if (!entry.isFile()) throw new UsageError(`${path} is not a plain file. Name each file by itself.`);
  return new File([await openAsBlob(path)], basename(path));
}

function refuseFile(path: string, cause: unknown): never {
  throw new UsageError(
    systemCodeOf(cause) === 'ENOENT'
      ? `The file ${path} does not exist.`
      : `Could not read ${path}: ${messageOf(cause)}`,
  );
}
