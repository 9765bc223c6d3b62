import { join } from 'node:path';
import type { SessionContext, SessionHost } from '@harness-runtime/core';
import { splitSkillFile } from '@harness-runtime/formats/internal';
import type { SkillFile } from '@harness-runtime/protocol';
import { parseDocument } from 'yaml';
import { withoutOmissions } from '../shared/omissions.ts';
import { skillTree, textOf } from '../shared/skill-folders.ts';
import { readProjectFile } from '../shared/workspace-files.ts';
import { type WorkspaceSkill, workspaceSkills } from '../shared/workspace-skills.ts';

/** A plugin is the one way to load skills without also loading settings that an agent can write. */
export const PLUGIN = 'skills';
const MAX_SKILL_BYTES = 1024 * 1024;
const BODY_FILE = 'SKILL.body.md';
/** The other fields grant tools, add hooks, or pick a model or a subagent. */
const KEPT_FIELDS = ['description', 'when_to_use', 'disable-model-invocation'];

export function skillsFolder({ home }: Pick<SessionHost, 'home'>): string {
  return join(home, PLUGIN, 'skills');
}

/** Replaces the skills of earlier sessions. Gives the plugin's folder if it has any, and the name of every skill. */
export async function writeSkills({
  host,
  config: { skills = [], trustWorkspace },
}: SessionContext): Promise<{ plugin: string | undefined; skillNames: string[] }> {
  const ofProject = await workspaceSkills(trustWorkspace ? withoutOmissions(host) : host, ['.claude/skills']);
  // With trust, Claude Code loads the project's skills itself.
  const toCopy = ofProject.filter(
    ({ name }) => !trustWorkspace && !skills.some((each) => each.name === name),
  );
  const tamed = [
    ...skills.map(({ name, files }) => ({
      name,
      files: files.flatMap((file) => (file.path.toLowerCase() === 'skill.md' ? tame(name, file) : [file])),
    })),
    ...(await Promise.all(toCopy.map((skill) => copyOf(host, skill)))),
  ];
  const folder = await host.writeFolder(PLUGIN, skillTree(tamed, 'skills/'));
  return {
    plugin: tamed.length > 0 ? folder : undefined,
    skillNames: [...skills, ...ofProject].map(({ name }) => name),
  };
}

/** Only SKILL.md is copied. The skill's other files stay in the project, where the policy judges each read. */
async function copyOf(
  host: SessionHost,
  { name, description, folder }: WorkspaceSkill,
): Promise<{ name: string; files: SkillFile[] }> {
  const file = await readProjectFile(host, join(folder, 'SKILL.md'), MAX_SKILL_BYTES);
  const text = (file?.text ?? '').replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder);
  const content = `${text}\n\nThis skill's other files are in ${folder}, so its relative paths start there.\n`;
  return { name, files: tame(name, { path: 'SKILL.md', content }, description) };
}

function tame(name: string, file: SkillFile, description?: string): SkillFile[] {
  const { frontMatter = '', body } = splitSkillFile(textOf(file));
  const header = parseDocument(frontMatter);
  const fields = KEPT_FIELDS.flatMap((key) => {
    const value = (key === 'description' && description) || header.get(key);
    return value === undefined || typeof value === 'object' ? [] : `${key}: ${JSON.stringify(value)}\n`;
  });
  const front = `---\nname: "${name}"\n${fields.join('')}---\n`;
  if (!body.includes('@')) return [{ path: file.path, content: front + body }];
  // Claude Code would send any file that the body names as `@path`, unasked. Text that it reads stays text.
  const pointer = `Read ${BODY_FILE} in the base directory now, and follow it. It holds this skill's instructions.\n`;
  return [
    { path: file.path, content: front + pointer },
    { path: BODY_FILE, content: body },
  ];
}
