import { ProtocolError, type Skill, type SkillFile } from '@harness-runtime/protocol';
import { parse } from 'yaml';
import { messageOf } from './errors.ts';

const MAIN_FILE = 'SKILL.md';
const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;
const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_PATH_LENGTH = 1024;
const MAX_PATH_DEPTH = 32;

/**
 * Gives the skill as a harness gets it, or throws VALIDATION_ERROR. Harnesses pass over a skill that they cannot read
 * without a word, so whatever would make one do that is refused or mended here.
 */
export function checkSkill({ name, files }: Skill): { name: string; files: SkillFile[] } {
  if (!files) throw invalid(name, 'it has no files. A name alone only picks a skill of a profile');
  const fault = faultAmongPaths(files);
  if (fault) throw invalid(name, `the path ${JSON.stringify(fault.path)} ${fault.reason}`);
  const main = files.find(({ path }) => path === MAIN_FILE);
  if (!main) throw invalid(name, `it has no ${MAIN_FILE} at the top of its folder`);
  const content = plainText('data' in main ? decode(name, main.data) : main.content);
  const declared = frontMatterOf(content, name).name;
  if (declared !== name)
    throw invalid(name, `its ${MAIN_FILE} names it ${JSON.stringify(declared)}. Make the two agree`);
  return { name, files: files.map((file) => (file === main ? { path: MAIN_FILE, content } : file)) };
}

/** The name that the text of a SKILL.md declares. Throws VALIDATION_ERROR if its front matter is not sound. */
export function skillNameOf(text: string): string {
  return frontMatterOf(plainText(text), undefined).name;
}

/** As `skillNameOf`, for its description. */
export function skillDescriptionOf(text: string): string {
  return frontMatterOf(plainText(text), undefined).description;
}

function frontMatterOf(content: string, known: string | undefined): { name: string; description: string } {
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
  return { name, description };
}

/** The first path that keeps these files from being written as one folder. `reason` has that path as its subject. */
export function faultAmongPaths(
  files: readonly { path: string }[],
): { path: string; reason: string } | undefined {
  const all = new Set(files.map(({ path }) => path));
  const seen = new Set<string>();
  for (const { path } of files) {
    const reason = seen.has(path) ? 'is the same path as that of another file' : faultOf(path, all);
    if (reason) return { path: path.slice(0, 200), reason };
    seen.add(path);
  }
  return undefined;
}

function faultOf(path: string, all: ReadonlySet<string>): string | undefined {
  if (path.length > MAX_PATH_LENGTH) return `has more than ${MAX_PATH_LENGTH} characters`;
  const segments = path.split('/');
  if (segments.length > MAX_PATH_DEPTH) return `is more than ${MAX_PATH_DEPTH} levels deep`;
  if (segments.some((segment) => /^\.{0,2}$|[\\\0]/.test(segment) || Buffer.byteLength(segment) > 255))
    return 'is not a plain path inside its folder';
  if (segments.some((_, at) => all.has(segments.slice(0, at).join('/')))) return 'lies inside another file';
  return undefined;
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
