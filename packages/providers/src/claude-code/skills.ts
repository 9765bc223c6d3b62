import { join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import type { SkillFile } from '@harness-runtime/protocol';
import { parse } from 'yaml';
import { type Skills, skillTree } from '../shared/skill-folders.ts';

/** A plugin is the one way to load skills without also loading settings that an agent can write. */
const PLUGIN = 'skills';
const BODY_FILE = 'SKILL.body.md';
const FRONTMATTER = /^\uFEFF?---[ \t]*\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/;
/** The other fields grant tools, add hooks, or pick a model or a subagent. */
const KEPT_FIELDS = ['description', 'when_to_use', 'disable-model-invocation'];

export function skillsFolder({ home }: Pick<SessionHost, 'home'>): string {
  return join(home, PLUGIN, 'skills');
}

/** Replaces the skills of earlier sessions, and gives the plugin's folder. */
export function writeSkills(host: SessionHost, skills: Skills): Promise<string> {
  const tamed = skills.map(({ name, files }) => ({
    name,
    files: files.flatMap((file) => (file.path.toLowerCase() === 'skill.md' ? tame(name, file) : [file])),
  }));
  return host.writeFolder(PLUGIN, skillTree(tamed, 'skills/'));
}

function tame(name: string, file: SkillFile): SkillFile[] {
  const text = 'content' in file ? file.content : Buffer.from(file.data, 'base64').toString();
  const [head = '', yaml = ''] = FRONTMATTER.exec(text) ?? [];
  const given: Record<string, unknown> = parse(yaml, { logLevel: 'error' }) ?? {};
  const fields = KEPT_FIELDS.filter((key) => key in given).map(
    (key) => `${key}: ${JSON.stringify(given[key])}\n`,
  );
  const front = `---\nname: "${name}"\n${fields.join('')}---\n`;
  const body = text.slice(head.length);
  if (!body.includes('@')) return [{ path: file.path, content: front + body }];
  // Claude Code would send any file that the body names as `@path`, unasked. Text that it reads stays text.
  const pointer = `Read ${BODY_FILE} in the base directory now, and follow it. It holds this skill's instructions.\n`;
  return [
    { path: file.path, content: front + pointer },
    { path: BODY_FILE, content: body },
  ];
}
