import { ProtocolError, type Skill, type SkillFile } from '@harness-runtime/protocol';
import { parse } from 'yaml';
import { messageOf } from './errors.ts';

const MAIN_FILE = 'SKILL.md';
const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;
const MAX_DESCRIPTION_LENGTH = 1024;

/**
 * Gives the skill as a harness gets it, or throws VALIDATION_ERROR. Harnesses pass over a skill that they cannot read
 * without a word, so whatever would make one do that is refused or mended here.
 */
export function checkSkill({ name, files }: Skill): { name: string; files: SkillFile[] } {
  if (!files) throw invalid(name, 'it has no files. A name alone only picks a skill of a profile');
  checkPaths(name, files);
  const main = files.find(({ path }) => path === MAIN_FILE);
  if (!main) throw invalid(name, `it has no ${MAIN_FILE} at the top of its folder`);
  const content = plainText('data' in main ? decode(name, main.data) : main.content);
  const declared = nameIn(content, name);
  if (declared !== name)
    throw invalid(name, `its ${MAIN_FILE} names it ${JSON.stringify(declared)}. Make the two agree`);
  return { name, files: files.map((file) => (file === main ? { path: MAIN_FILE, content } : file)) };
}

/** The name that the text of a SKILL.md declares. Throws VALIDATION_ERROR if its front matter is not sound. */
export function skillNameOf(text: string): string {
  return nameIn(plainText(text), undefined);
}

function nameIn(content: string, known: string | undefined): string {
  const header = FRONT_MATTER.exec(content)?.[1];
  if (header === undefined)
    throw invalid(known, `${MAIN_FILE} must begin with name and description between two lines of ---`);
  let fields: { name?: unknown; description?: unknown } | null;
  try {
    fields = parse(header, { logLevel: 'error' });
  } catch (error) {
    const why = messageOf(error).split('\n')[0];
    throw invalid(
      known,
      `the front matter of ${MAIN_FILE} is not YAML (${why}). Put a value that holds ": " in quotes`,
    );
  }
  const { name, description } = fields ?? {};
  if (typeof name !== 'string') throw invalid(known, `the front matter of ${MAIN_FILE} has no name`);
  if (
    typeof description !== 'string' ||
    description.trim() === '' ||
    description.length > MAX_DESCRIPTION_LENGTH
  ) {
    throw invalid(
      name,
      `the front matter of ${MAIN_FILE} needs a description of 1 to ${MAX_DESCRIPTION_LENGTH} characters`,
    );
  }
  return name;
}

function checkPaths(name: string, files: readonly SkillFile[]): void {
  const paths = new Set(files.map(({ path }) => path));
  if (paths.size < files.length) throw invalid(name, 'two of its files have the same path');
  for (const path of paths) {
    const segments = path.split('/');
    if (segments.some((segment) => /^\.{0,2}$|[\\\0]/.test(segment) || Buffer.byteLength(segment) > 255)) {
      throw invalid(name, `the path ${JSON.stringify(path)} is not a plain path inside its folder`);
    }
    if (segments.some((_, at) => paths.has(segments.slice(0, at).join('/')))) {
      throw invalid(name, `the path ${JSON.stringify(path)} lies inside another file`);
    }
  }
}

function decode(name: string, data: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.from(data, 'base64'));
  } catch {
    throw invalid(name, `${MAIN_FILE} is not UTF-8. Save it in that encoding`);
  }
}

/** Without a byte order mark, Windows line ends or blank lines before the front matter. */
function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').trimStart();
}

function invalid(name: string | undefined, why: string): ProtocolError {
  return new ProtocolError(
    'VALIDATION_ERROR',
    `Invalid skill${name ? ` ${JSON.stringify(name.slice(0, 64))}` : ''}: ${why}.`,
  );
}
