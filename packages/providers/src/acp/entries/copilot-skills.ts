import { splitSkillFile } from '@harness-runtime/formats/internal';
import type { SkillFile } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import { parseDocument } from 'yaml';
import { type Skills, textOf } from '../../shared/skill-folders.ts';

/** Copilot drops a skill whose description is longer, and says nothing. */
export const MAX_DESCRIPTION = 1024;

export function withShortDescriptions(skills: Skills): Skills {
  return skills.map((skill) => ({
    ...skill,
    files: skill.files.map((file) => (file.path === 'SKILL.md' ? shorten(file) : file)),
  }));
}

function shorten(file: SkillFile): SkillFile {
  const { frontMatter = '', body } = splitSkillFile(textOf(file));
  const header = parseDocument(frontMatter);
  const description = String(header.get('description'));
  if (header.errors.length > 0 || description.length <= MAX_DESCRIPTION) return file;
  header.set('description', clip(description, MAX_DESCRIPTION));
  return { path: file.path, content: `---\n${header}---\n${body}` };
}
