import type { Skill, SkillFile } from '@harness-runtime/protocol';
import { invalidSkill, MAIN_FILE, mendSkillFile } from './skill-file.ts';

const MAX_PATH_LENGTH = 1024;
const MAX_PATH_DEPTH = 32;

/**
 * Gives the skill as a harness gets it, or throws VALIDATION_ERROR. Harnesses pass over a skill that they cannot read
 * without a word, so whatever would make one do that is refused or mended here.
 */
export function checkSkill({ name, files }: Skill): { name: string; files: SkillFile[] } {
  if (!files) throw invalidSkill(name, 'it has no files. A name alone only picks a skill of a profile');
  const fault = faultAmongPaths(files);
  if (fault) throw invalidSkill(name, `the path ${JSON.stringify(fault.path)} ${fault.reason}`);
  const main = files.find(({ path }) => path === MAIN_FILE);
  if (!main) throw invalidSkill(name, `it has no ${MAIN_FILE} at the top of its folder`);
  const content = mendSkillFile('data' in main ? decode(name, main.data) : main.content, name);
  return { name, files: files.map((file) => (file === main ? { path: MAIN_FILE, content } : file)) };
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
    throw invalidSkill(name, `${MAIN_FILE} is not UTF-8. Save it in that encoding`);
  }
}
