import { basename, dirname, join } from 'node:path';
import { readSkillHeader, splitSkillFile } from '@harness-runtime/formats/internal';
import { messageOf } from '@harness-runtime/util/internal';
import {
  displayPath,
  listProjectFolder,
  type Project,
  projectFolders,
  readWholeFile,
} from './workspace-files.ts';

const MAX_BYTES = 1024 * 1024;
const MAX_SKILLS_IN_FOLDER = 500;

export interface WorkspaceSkill {
  name: string;
  description: string;
  /** The real, absolute path of its folder, which holds SKILL.md. */
  folder: string;
}

/**
 * The skills under these folders, such as `.agents/skills`, from the workspace up to the repository's root. The nearest
 * wins a name. One whose SKILL.md cannot be read is left out, as the harnesses do.
 */
export async function workspaceSkills(
  project: Project,
  folders: readonly string[],
): Promise<WorkspaceSkill[]> {
  const places = projectFolders(project)
    .reverse()
    .flatMap((parent) => folders.map((folder) => join(parent, folder)));
  const skills = new Map<string, WorkspaceSkill>();
  for (const place of places) {
    const paths = await listProjectFolder(project, place);
    if (paths.splice(MAX_SKILLS_IN_FOLDER).length > 0)
      project.onOmitted?.(
        `the skills in ${displayPath(project, place)} past the first ${MAX_SKILLS_IN_FOLDER}`,
      );
    for (const skill of await Promise.all(paths.map((path) => skillIn(project, path))))
      if (skill && !skills.has(skill.name)) skills.set(skill.name, skill);
  }
  return [...skills.values()];
}

/** Offers skills in the system prompt, for a harness that cannot be pointed at their folders. */
export function describeSkills(skills: readonly WorkspaceSkill[]): string | undefined {
  const lines = skills.map(
    ({ name, description, folder }) => `- ${name}: ${description.replace(/\s+/g, ' ')} (${folder}/SKILL.md)`,
  );
  return lines.length > 0
    ? `The project has these skills. When one fits the task, read its SKILL.md first.\n${lines.join('\n')}`
    : undefined;
}

async function skillIn(project: Project, folder: string): Promise<WorkspaceSkill | undefined> {
  const file = await readWholeFile(project, join(folder, 'SKILL.md'), MAX_BYTES);
  if (!file || basename(file.path) !== 'SKILL.md') return undefined;
  // As in Claude Code, the first line describes a skill that has no description.
  const firstLine = /[^\s#].{0,200}/.exec(splitSkillFile(file.text).body)?.[0];
  try {
    return { ...readSkillHeader(file.text, basename(folder), firstLine), folder: dirname(file.path) };
  } catch (error) {
    project.onOmitted?.(`the skill in ${displayPath(project, folder)}. ${messageOf(error)}`);
    return undefined;
  }
}
