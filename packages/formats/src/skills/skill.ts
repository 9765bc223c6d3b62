import type { Skill, SkillFile } from '@harness-runtime/protocol';
import { FrontMatterBudget, frontMatterLimitPassedBy } from './front-matter/budget.ts';
import type { FrontMatterJob } from './front-matter/parse.ts';
import { invalidSkill, MAIN_FILE, mendSkillFile, splitSkillFile } from './skill-file.ts';

const MAX_PATH_LENGTH = 1024;
const MAX_PATH_DEPTH = 32;
/** That of a skill, or of one in a plugin. */
const MAIN_PATH = /^(?:skills\/([^/]+)\/)?SKILL\.md$/;

/**
 * Gives the skill as a harness gets it, or throws VALIDATION_ERROR. Harnesses pass over a skill that they cannot read
 * without a word, so whatever would make one do that is refused or mended here.
 */
export function checkSkill(
  { name, files }: Skill,
  budget = new FrontMatterBudget(),
): { name: string; files: SkillFile[] } {
  if (!files) throw invalidSkill(name, 'it has no files. A name alone only picks a skill of a profile');
  const fault = faultAmongPaths(files);
  if (fault) throw invalidSkill(name, `the path ${JSON.stringify(fault.path)} ${fault.reason}`);
  const main = files.find(({ path }) => path === MAIN_FILE);
  if (!main) throw invalidSkill(name, `it has no ${MAIN_FILE} at the top of its folder`);
  const text = 'data' in main ? decode(name, main.data) : main.content;
  const limit = budget.spend(splitSkillFile(text).frontMatter ?? '');
  if (limit) throw invalidSkill(name, `with it, the front matter of all the skills is over ${limit}`);
  const content = mendSkillFile(text, name);
  return { name, files: files.map((file) => (file === main ? { path: MAIN_FILE, content } : file)) };
}

/** The skills of one request, which share a budget. */
export function checkSkills(skills: readonly Skill[]): { name: string; files: SkillFile[] }[] {
  const budget = new FrontMatterBudget();
  return skills.map((skill) => checkSkill(skill, budget));
}

/** The front matter that a check of these skills or plugins will parse. */
export function* frontMatterIn(folders: readonly Skill[]): Generator<FrontMatterJob> {
  const budget = new FrontMatterBudget();
  for (const { name, files = [] } of folders) {
    for (const file of files) {
      const [isMain, folderName = name] = MAIN_PATH.exec(file.path) ?? [];
      if (!isMain) continue;
      const { frontMatter = '' } = splitSkillFile(
        'data' in file ? Buffer.from(file.data, 'base64').toString() : file.content,
      );
      if (budget.spend(frontMatter)) return;
      if (!frontMatterLimitPassedBy(frontMatter)) yield [frontMatter, folderName];
    }
  }
}

/** A path that keeps these files from being written as one folder. `reason` has that path as its subject. */
export function faultAmongPaths(
  files: readonly { path: string }[],
): { path: string; reason: string } | undefined {
  for (const { path } of files) {
    const reason = faultOf(path);
    if (reason) return { path: path.slice(0, 200), reason };
  }
  // With a slash at their ends, the paths that begin with another sort right after it.
  const sorted = files.map(({ path }) => `${path}/`).sort();
  const at = sorted.findIndex((path, index) => index > 0 && path.startsWith(sorted[index - 1] ?? ''));
  if (at < 0) return undefined;
  const path = sorted[at] ?? '';
  const reason =
    path === sorted[at - 1] ? 'is the same path as that of another file' : 'lies inside another file';
  return { path: path.slice(0, -1).slice(0, 200), reason };
}

function faultOf(path: string): string | undefined {
  if (path.length > MAX_PATH_LENGTH) return `has more than ${MAX_PATH_LENGTH} characters`;
  const segments = path.split('/');
  if (segments.length > MAX_PATH_DEPTH) return `is more than ${MAX_PATH_DEPTH} levels deep`;
  if (segments.some((segment) => /^\.{0,2}$|[\\\0]/.test(segment) || Buffer.byteLength(segment) > 255))
    return 'is not a plain path inside its folder';
  return undefined;
}

function decode(name: string, data: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.from(data, 'base64'));
  } catch {
    throw invalidSkill(name, `${MAIN_FILE} is not UTF-8. Save it in that encoding`);
  }
}
