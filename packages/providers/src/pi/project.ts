import { join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import type { WorkspaceCode } from '../shared/entry.ts';
import { readWholeFile } from '../shared/workspace-files.ts';
import { readWorkspaceNotes } from '../shared/workspace-notes.ts';
import { workspaceSkills } from '../shared/workspace-skills.ts';

const NOTE_FILES = ['AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'];
const SKILL_FOLDERS = ['.pi/skills', '.agents/skills'];
const MAX_PROMPT_BYTES = 256 * 1024;

export const PI_CODE: WorkspaceCode[] = [
  '.pi/commands',
  '.pi/extensions',
  '.pi/mcp.json',
  '.pi/prompts',
  '.pi/settings.json',
];

export interface PiProject {
  notes: string | undefined;
  /** Takes the place of Pi's own system prompt. */
  systemPrompt: string | undefined;
  appendedPrompt: string | undefined;
  skillFolders: string[];
}

/** What a project gives that runs no code. Pi would load it only with the code, and would follow any link. */
export async function readProject({ host, config }: SessionContext): Promise<PiProject> {
  async function promptIn(name: string): Promise<string | undefined> {
    const file = await readWholeFile(host, join(host.workspace, '.pi', name), MAX_PROMPT_BYTES);
    return file?.path.endsWith('.md') ? file.text : undefined;
  }
  const [notes, systemPrompt, appendedPrompt, skills] = await Promise.all([
    readWorkspaceNotes(host, NOTE_FILES),
    promptIn('SYSTEM.md'),
    promptIn('APPEND_SYSTEM.md'),
    workspaceSkills(host, SKILL_FOLDERS),
  ]);
  const own = skills.filter(({ name }) => !config.skills?.some((given) => given.name === name));
  return { notes, systemPrompt, appendedPrompt, skillFolders: own.map(({ folder }) => folder) };
}
