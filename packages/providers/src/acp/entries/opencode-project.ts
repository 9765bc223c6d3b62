import { glob } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { messageOf } from '@harness-runtime/util/internal';
import { z } from 'zod';
import type { WorkspaceCode } from '../../shared/entry.ts';
import { type Project, projectFolders } from '../../shared/workspace-files.ts';
import { MAX_FILES, readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import { describeSkills, workspaceSkills } from '../../shared/workspace-skills.ts';
import { readProjectSettings } from './project-settings.ts';

const NOTE_FILES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];
const SKILL_FOLDERS = ['.opencode/skills', '.opencode/skill', '.agents/skills', '.claude/skills'];
const CONFIG_FILES = [
  'opencode.json',
  'opencode.jsonc',
  '.opencode/opencode.json',
  '.opencode/opencode.jsonc',
];
const MAX_PATTERNS = 1000;
const LEADS_OUTSIDE = /\.\.|(^|[{,])[/~]|:\/\//;

export const OPENCODE_CODE: WorkspaceCode[] = [
  ...['agent', 'command', 'mode', 'plugin', 'tool'].flatMap((name) => [
    `.opencode/${name}`,
    `.opencode/${name}s`,
  ]),
  ...CONFIG_FILES.map((path) => ({ path, when: /"(agent|command|formatter|lsp|mcp|plugins?)"/ })),
];

const Rules = z.object({ instructions: z.array(z.string()) });

export interface OpenCodeProject {
  /** Text for the system prompt. */
  notes: string;
  /** Folders for `skills.paths` in OpenCode's config. */
  skills: string[];
}

/** What a project gives that runs no code. OpenCode would load it only with the code, and would follow any link. */
export async function readOpenCodeProject({ host, config }: SessionContext): Promise<OpenCodeProject> {
  const rules = config.trustWorkspace ? [] : await findRules(host);
  const [notes, found] = await Promise.all([
    readWorkspaceNotes(host, NOTE_FILES, [], rules),
    workspaceSkills(host, SKILL_FOLDERS),
  ]);
  const skills = found.filter(({ name }) => !config.skills?.some((given) => given.name === name));
  // OpenCode searches a skill's whole folder for more skills, so one that holds a link is only described.
  const linked = await Promise.all(skills.map(({ folder }) => holdsLink(folder)));
  return {
    notes: [notes, describeSkills(skills.filter((_, index) => linked[index]))].filter(Boolean).join('\n\n'),
    skills: skills.filter((_, index) => !linked[index]).map(({ folder }) => folder),
  };
}

async function holdsLink(folder: string): Promise<boolean> {
  try {
    for await (const entry of glob('**', { cwd: folder, withFileTypes: true }))
      if (entry.isSymbolicLink()) return true;
    return false;
  } catch {
    return true;
  }
}

/** The files that the project's config lists under `instructions`. */
async function findRules(host: Project): Promise<string[]> {
  const folders = projectFolders(host);
  const configs = folders.flatMap((folder) => CONFIG_FILES.map((name) => join(folder, name)));
  // Without trust nothing else is taken from a config, so a broken one does not stop the turn.
  const settings = await Promise.all(
    configs.map((path) =>
      readProjectSettings(host, path).catch((error) => host.onOmitted?.(messageOf(error))),
    ),
  );
  const listed = settings.flatMap((each) => Rules.safeParse(each).data?.instructions ?? []);
  const patterns = listed.filter((pattern) => !LEADS_OUTSIDE.test(pattern));
  if (patterns.length < listed.length)
    host.onOmitted?.(
      "the instructions that OpenCode's config names by a URL, by an absolute path or with ..",
    );
  if (patterns.splice(MAX_PATTERNS).length > 0)
    host.onOmitted?.(`the instructions that OpenCode's config lists past the first ${MAX_PATTERNS}`);
  const rules = new Set<string>();
  for (const cwd of patterns.length > 0 ? folders : []) {
    for await (const name of glob(patterns, { cwd, exclude: ['**/node_modules'] })) {
      rules.add(join(cwd, name));
      if (rules.size <= MAX_FILES) continue;
      host.onOmitted?.(`the files that OpenCode's config lists as instructions, past the first ${MAX_FILES}`);
      return [...rules].slice(0, MAX_FILES);
    }
  }
  return [...rules];
}
