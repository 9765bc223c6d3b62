import { parseDocument } from 'yaml';
import type { Skills } from '../../shared/skill-folders.ts';

/** Copilot drops a skill whose description is longer, and says nothing. */
export const MAX_DESCRIPTION = 1024;

const FRONT_MATTER = /^(\uFEFF?---[ \t]*\r?\n)([\s\S]*?)(?=^---[ \t]*\r?$)/m;

export function withShortDescriptions(skills: Skills): Skills {
  return skills.map((skill) => ({
    ...skill,
    files: skill.files.map((file) => {
      if (file.path !== 'SKILL.md') return file;
      const text = 'content' in file ? file.content : Buffer.from(file.data, 'base64').toString();
      return { path: file.path, content: text.replace(FRONT_MATTER, shorten) };
    }),
  }));
}

function shorten(whole: string, fence: string, fields: string): string {
  const header = parseDocument(fields);
  const description = String(header.get('description'));
  if (header.errors.length > 0 || description.length <= MAX_DESCRIPTION) return whole;
  header.set('description', description.slice(0, MAX_DESCRIPTION).toWellFormed());
  return fence + header;
}
