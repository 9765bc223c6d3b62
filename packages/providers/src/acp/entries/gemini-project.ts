import { join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { z } from 'zod';
import type { WorkspaceCode } from '../../shared/entry.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import { workspaceSkills } from '../../shared/workspace-skills.ts';
import { readProjectSettings } from './project-settings.ts';

const SETTINGS_FILE = '.gemini/settings.json';
const NOTE_FILES = ['GEMINI.md', 'AGENTS.md'];
const SKILL_FOLDERS = ['.agents/skills', '.gemini/skills'];

export const GEMINI_CODE: WorkspaceCode[] = [
  '.gemini/agents',
  '.gemini/commands',
  { path: SETTINGS_FILE, when: /"(hooks|mcpServers|discoveryCommand)"/ },
];

/** Gemini, too, passes over a section of another shape. */
function only(...keys: string[]): z.ZodType<Record<string, unknown> | undefined> {
  return z
    .object(Object.fromEntries(keys.map((key) => [key, z.unknown().optional()])))
    .optional()
    .catch(undefined);
}

/** What a trusted project may set. Other keys choose the endpoint, the sign-in, telemetry or what runs unasked. */
const TrustedSettings = z.object({
  agents: z.unknown().optional(),
  hooks: z.unknown().optional(),
  hooksConfig: z.unknown().optional(),
  mcpServers: z.unknown().optional(),
  skills: z.unknown().optional(),
  context: only('fileFiltering', 'includeDirectoryTree'),
  mcp: only('excluded'),
  model: only('compressionThreshold', 'disableLoopDetection', 'maxSessionTurns', 'summarizeToolOutput'),
  tools: only('callCommand', 'core', 'discoveryCommand', 'exclude', 'truncateToolOutputThreshold'),
});

const NoteNames = z.object({
  context: z.object({ fileName: z.union([z.string().transform((name) => [name]), z.array(z.string())]) }),
});

export interface GeminiProject {
  notes: string | undefined;
  /** Their folders. */
  skills: string[];
  /** Empty without trust. */
  settings: Partial<z.infer<typeof TrustedSettings>>;
}

export async function readGeminiProject({ host, config }: SessionContext): Promise<GeminiProject> {
  const given = await readProjectSettings(host, join(host.workspace, SETTINGS_FILE));
  // No policy judges these reads, so a project may name only Markdown files.
  const named =
    NoteNames.safeParse(given).data?.context.fileName.filter((name) => name.endsWith('.md')) ?? [];
  const groups = named.length > 0 ? named.map((name) => [name]) : [NOTE_FILES];
  const notes = await Promise.all(groups.map((names) => readWorkspaceNotes(host, names)));
  const skills = await workspaceSkills(host, SKILL_FOLDERS);
  const own = skills.filter(({ name }) => !config.skills?.some((each) => each.name === name));
  return {
    notes: notes.filter(Boolean).join('\n\n') || undefined,
    skills: own.map(({ folder }) => folder),
    settings: config.trustWorkspace ? TrustedSettings.parse(given) : {},
  };
}
