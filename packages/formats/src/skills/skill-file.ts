import { ProtocolError } from '@harness-runtime/protocol';
import { frontMatterLimitPassedBy } from './front-matter/budget.ts';
import { frontMatterOf } from './front-matter/cache.ts';
import type { FrontMatter } from './front-matter/parse.ts';

export const MAIN_FILE = 'SKILL.md';
const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?\n)?---[ \t]*(?:\n|$)/;
/** The Agent Skills format allows 1,024, which published skills exceed. */
const MAX_DESCRIPTION_LENGTH = 16_384;

export interface SkillHeader {
  name: string;
  description: string;
}

interface SkillFileParts extends SkillHeader {
  body: string;
  mended: FrontMatter['mended'];
}

/**
 * The name and description that a SKILL.md gives. As in Claude Code, the folder names a skill that has no name of its
 * own. Throws VALIDATION_ERROR if the front matter cannot be read, or has no description and none is given.
 */
export function readSkillHeader(text: string, folderName: string, fallbackDescription?: string): SkillHeader {
  const { name, description } = partsOf(text, folderName, fallbackDescription);
  return { name, description };
}

/** `frontMatter` is the YAML as it is written, and is absent if the file has none. */
export function splitSkillFile(given: string): { frontMatter?: string; body: string } {
  const text = plainText(given);
  const [head, frontMatter = ''] = FRONT_MATTER.exec(text) ?? [];
  return head === undefined ? { body: text } : { frontMatter, body: text.slice(head.length) };
}

export function skillDescriptionOf(text: string): string {
  return readSkillHeader(text, 'skill').description;
}

/** The text of a SKILL.md in the form that every harness reads. Throws VALIDATION_ERROR unless it is that skill's. */
export function mendSkillFile(given: string, expectedName: string): string {
  const text = plainText(given);
  const { name, body, mended } = partsOf(text, expectedName);
  if (name !== expectedName)
    throw invalidSkill(expectedName, `its ${MAIN_FILE} names it ${JSON.stringify(name)}. Make the two agree`);
  if (!mended) return text;
  if ('yaml' in mended) return `---\n${mended.yaml}---\n${body}`;
  throw invalidSkill(expectedName, `the front matter of ${MAIN_FILE} is not YAML (${mended.flaw})`);
}

function partsOf(text: string, folderName: string, fallbackDescription?: string): SkillFileParts {
  const refuse = (why: string): never => {
    throw invalidSkill(folderName, why);
  };
  const { frontMatter, body } = splitSkillFile(text);
  if (frontMatter === undefined && fallbackDescription === undefined)
    refuse(`${MAIN_FILE} must begin with name and description between two lines of ---`);
  const written = frontMatter ?? '';
  const limit = frontMatterLimitPassedBy(written);
  if (limit) refuse(`the front matter of ${MAIN_FILE} is over ${limit}. Move text to the body`);
  const { flaw, name, mended, ...parsed } = frontMatterOf(written, folderName);
  if (flaw) refuse(`the front matter of ${MAIN_FILE} is not YAML (${flaw})`);

  const description = parsed.description === undefined ? fallbackDescription : parsed.description;
  if (typeof description !== 'string' || description.trim() === '')
    return refuse(`the front matter of ${MAIN_FILE} needs a description, as text`);
  if (description.length > MAX_DESCRIPTION_LENGTH) {
    refuse(
      `the description in ${MAIN_FILE} has ${description.length} characters, and the limit is ${MAX_DESCRIPTION_LENGTH}`,
    );
  }
  return { name, description, body, mended };
}

/** Without a byte order mark, Windows line ends or blank lines before the front matter. */
function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').trimStart();
}

export function invalidSkill(name: string, why: string): ProtocolError {
  return new ProtocolError('VALIDATION_ERROR', `Invalid skill ${JSON.stringify(name.slice(0, 64))}: ${why}.`);
}
