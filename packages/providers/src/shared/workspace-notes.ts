import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { INSTRUCTION_FILE } from '../injected/shared/may-quote.mjs';
import {
  displayPath,
  listProjectFolder,
  type Project,
  type ProjectFile,
  projectFolders,
  readProjectFile,
} from './workspace-files.ts';

const MAX_BYTES = 256 * 1024;
/** Files in subfolders matter only to some tasks, so those past this much are named and not quoted. */
const MAX_NESTED_BYTES = 16 * 1024;
const MAX_IMPORT_DEPTH = 5;
const MAX_RULE_DEPTH = 4;
const MAX_QUOTED_FILES = 200;
export const MAX_FILES = 1000;
const MAX_FOLDERS_SEARCHED = 2000;
const TOO_MANY_FILES = `the files of instructions and rules past the first ${MAX_FILES}`;

const CODE = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|`[^`\n]+`/gm;
const IMPORT = /(?<=^|[\s\p{Cc}(])@((?:\\ |[^\s\p{Cc}])+)/gu;
const NOT_SOURCE = /^(\..*|node_modules|vendor|target|dist|build|venv|site-packages|__pycache__)$/;

/**
 * The project's instructions as text for the system prompt, for a harness whose own loading follows a link to any file
 * on the machine, or comes only with the project's code. Each folder from the repository's root down to the workspace
 * gives the first of `names` that it has, and the rules in its `ruleFolders`. Subfolders give the first of `names` too.
 * A name may be a list, of which every file counts. `ruleFiles` are further rules, by absolute path.
 */
export async function readWorkspaceNotes(
  project: Project,
  names: Names,
  ruleFolders: readonly string[] = [],
  ruleFiles: readonly string[] = [],
): Promise<string | undefined> {
  const notes = new Notes(project);
  const nested = findNested(project.workspace, names.flat());
  const folders = projectFolders(project);
  // The main files come first, so that no number of rules can crowd one out.
  for (const folder of folders) await notes.addFirst(folder, names, "the project's instructions");
  for (const folder of folders) for (const name of ruleFolders) await notes.addRules(join(folder, name));
  for (const path of ruleFiles) await notes.addRule(path);
  notes.limitRest(MAX_NESTED_BYTES);
  const { found, isWhole } = await nested;
  for (const folder of found)
    await notes.addFirst(folder, names, `the instructions for files under ${displayPath(project, folder)}/`);
  const further = `Further subfolders may hold instructions of their own, in ${names.flat().join(' or ')}.`;
  return notes.text(isWhole ? [] : [further]);
}

type Names = readonly (string | readonly string[])[];

interface Found {
  /** As it was named, before links were followed. */
  path: string;
  file: ProjectFile;
}

class Notes {
  readonly #project: Project;
  readonly #seen = new Set<string>();
  readonly #quoted: string[] = [];
  readonly #named: string[] = [];
  #bytesLeft = 4 * MAX_BYTES;
  #isTruncated = false;

  constructor(project: Project) {
    this.#project = project;
  }

  limitRest(bytes: number): void {
    this.#bytesLeft = Math.min(this.#bytesLeft, bytes);
  }

  async addFirst(folder: string, names: Names, role: string): Promise<void> {
    for (const group of names) {
      let hasInstructions = false;
      for (const name of [group].flat()) {
        const found = await this.#find(join(folder, name));
        if (!found) continue;
        // A link may lead to other instructions, and not to a secret.
        const mayQuote =
          INSTRUCTION_FILE.test(found.file.path) || basename(found.file.path) === basename(name);
        await this.#add(found, role, mayQuote);
        hasInstructions ||= mayQuote;
      }
      if (hasInstructions) return;
    }
  }

  async addRules(folder: string, depth = 0): Promise<void> {
    const paths = await listProjectFolder(this.#project, folder);
    if (paths.length === 0) return;
    const name = displayPath(this.#project, folder);
    if (depth > MAX_RULE_DEPTH) return this.#truncate(`the rules in ${name}, which lies too deep`);
    if (paths.splice(MAX_FILES).length > 0) this.#truncate(TOO_MANY_FILES);
    for (const path of paths)
      if (!(await this.addRule(path)) && this.#isNew(path)) await this.addRules(path, depth + 1);
  }

  /** Gives false if there is no such file. */
  async addRule(path: string): Promise<boolean> {
    const found = await this.#find(path);
    if (found && INSTRUCTION_FILE.test(found.file.path))
      await this.#add(found, 'a rule of the project, for the paths that it names or else for all', true);
    return found !== undefined;
  }

  text(remarks: string[]): string | undefined {
    const named = `Read these files when the task touches what they cover:\n${this.#named.join('\n')}`;
    const rest = this.#isTruncated ? ['The project may have more such files than are listed here.'] : [];
    return (
      [...this.#quoted, ...(this.#named.length > 0 ? [named] : []), ...rest, ...remarks].join('\n\n') ||
      undefined
    );
  }

  /** A file that is not quoted is named, so that the agent can read it with a tool. */
  async #add({ path, file }: Found, role: string, mayQuote: boolean, depth = 0): Promise<void> {
    if (!this.#isNew(file.path)) return;
    const name = displayPath(this.#project, path);
    const fits = file.size <= Math.min(this.#bytesLeft, MAX_BYTES) && this.#quoted.length < MAX_QUOTED_FILES;
    if (!mayQuote || !fits || depth > MAX_IMPORT_DEPTH) {
      this.#named.push(`- ${name}, ${role}`);
      return;
    }
    this.#bytesLeft -= file.size;
    this.#quoted.push(`Contents of ${name}, ${role}:\n\n${file.text}`);
    const targets = importsOf(file.text);
    if (targets.splice(MAX_QUOTED_FILES).length > 0)
      this.#truncate(`the imports of ${name} past the first ${MAX_QUOTED_FILES}`);
    for (const target of targets) {
      const imported = await this.#find(resolve(dirname(file.path), target));
      if (imported)
        await this.#add(
          imported,
          `which ${name} imports`,
          INSTRUCTION_FILE.test(imported.file.path),
          depth + 1,
        );
    }
  }

  /** Folders count against the limit too, since links can make a small tree endless. */
  #isNew(path: string): boolean {
    if (this.#seen.has(path)) return false;
    if (this.#seen.size < MAX_FILES) return Boolean(this.#seen.add(path));
    this.#truncate(TOO_MANY_FILES);
    return false;
  }

  /** Both the agent and the user are told. */
  #truncate(what: string): void {
    this.#isTruncated = true;
    this.#project.onOmitted?.(what);
  }

  async #find(path: string): Promise<Found | undefined> {
    const file = await readProjectFile(this.#project, path, MAX_BYTES);
    return file && { path, file };
  }
}

/** The `@path` words outside code, without a fragment or the punctuation of their sentence. */
function importsOf(text: string): string[] {
  const words = new Set(Array.from(text.replace(CODE, '').matchAll(IMPORT), ([, word = '']) => word));
  return Array.from(words, (word) => word.replace(/#.*|[.,;:!?)]{1,4}$/g, '').replaceAll('\\ ', ' '));
}

/** The subfolders that hold one of these names, nearest first. */
async function findNested(
  workspace: string,
  names: readonly string[],
): Promise<{ found: string[]; isWhole: boolean }> {
  const found: string[] = [];
  let isWhole = true;
  let room = MAX_FOLDERS_SEARCHED;
  for (let level = [workspace]; level.length > 0; room -= level.length) {
    const next = await Promise.all(
      level.map(async (folder) => {
        const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
        const inner = entries.filter((entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name));
        const hasNotes = folder !== workspace && entries.some(({ name }) => names.includes(name));
        return { folder, hasNotes, inner: inner.map(({ name }) => join(folder, name)).sort() };
      }),
    );
    found.push(...next.filter(({ hasNotes }) => hasNotes).map(({ folder }) => folder));
    level = next.flatMap(({ inner }) => inner);
    if (level.splice(room).length > 0) isWhole = false;
  }
  return { found, isWhole };
}
