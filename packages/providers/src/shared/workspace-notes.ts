import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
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
const MAX_FILES = 200;
const MAX_FOLDERS_SEARCHED = 2000;

const MARKDOWN = /\.(md|mdc|mdx|markdown)$|\/README$/i;
const CODE = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|`[^`\n]+`/gm;
const IMPORT = /(?<=^|[\s(])@((?:\\ |\S)+)/g;
const NOT_SOURCE = /^(\..*|node_modules|vendor|target|dist|build|venv|site-packages|__pycache__)$/;

/**
 * The project's instructions as text for the system prompt, for a harness whose own loading follows a link to any file
 * on the machine, or comes only with the project's code. Each folder from the repository's root down to the workspace
 * gives the first of `names` that it has, and the rules in its `ruleFolders`. Subfolders give the first of `names` too.
 * A name may be a list, of which every file counts.
 */
export async function readWorkspaceNotes(
  project: Project,
  names: Names,
  ruleFolders: readonly string[] = [],
): Promise<string | undefined> {
  const notes = new Notes(project);
  const nested = findNested(project.workspace, names.flat());
  for (const folder of projectFolders(project)) {
    for (const main of await firstIn(project, folder, names)) {
      if (main.file.size > MAX_BYTES) {
        const message = `${displayPath(project, main.path)} in the workspace is over the limit of ${MAX_BYTES / 1024} KiB. Shorten it.`;
        throw new ProtocolError('PROVIDER_ERROR', message);
      }
      await notes.add(main, "the project's instructions");
    }
    for (const name of ruleFolders) await notes.addRules(join(folder, name));
  }
  notes.limitRest(MAX_NESTED_BYTES);
  for (const folder of await nested) {
    for (const found of await firstIn(project, folder, names))
      await notes.add(found, `the instructions for files under ${displayPath(project, folder)}/`);
  }
  return notes.text();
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
  #room = 4 * MAX_BYTES;

  constructor(project: Project) {
    this.#project = project;
  }

  limitRest(bytes: number): void {
    this.#room = Math.min(this.#room, bytes);
  }

  async add({ path, file }: Found, role: string, depth = 0): Promise<void> {
    if (this.#seen.has(file.path) || this.#seen.size >= MAX_FILES) return;
    this.#seen.add(file.path);
    const name = displayPath(this.#project, path);
    // Any other file may be a secret that the policy guards, so the agent has to read it with a tool.
    const isInstructions = depth === 0 || MARKDOWN.test(file.path);
    if (!isInstructions || file.size > Math.min(this.#room, MAX_BYTES) || depth > MAX_IMPORT_DEPTH) {
      this.#named.push(`- ${name}, ${role}`);
      return;
    }
    this.#room -= file.size;
    this.#quoted.push(`Contents of ${name}, ${role}:\n\n${file.text.replace(/^\uFEFF/, '')}`);
    for (const target of importsOf(file.text)) {
      const imported = await this.#find(resolve(dirname(file.path), target));
      if (imported) await this.add(imported, `which ${name} imports`, depth + 1);
    }
  }

  async addRules(folder: string, depth = 0): Promise<void> {
    for (const path of (await listProjectFolder(this.#project, folder)).slice(0, MAX_FILES)) {
      const found = await this.#find(path);
      if (found && MARKDOWN.test(found.file.path))
        await this.add(found, 'a rule of the project, for the paths that it names or else for all');
      else if (!found && depth < MAX_RULE_DEPTH && this.#visits(path)) await this.addRules(path, depth + 1);
    }
  }

  text(): string | undefined {
    const named = `Read these files when the task touches what they cover:\n${this.#named.join('\n')}`;
    return [...this.#quoted, ...(this.#named.length > 0 ? [named] : [])].join('\n\n') || undefined;
  }

  /** Folders count against the limit too, since links can make a small tree endless. */
  #visits(folder: string): boolean {
    return this.#seen.add(folder).size < MAX_FILES;
  }

  async #find(path: string): Promise<Found | undefined> {
    const file = await readProjectFile(this.#project, path, MAX_BYTES);
    return file && { path, file };
  }
}

async function firstIn(project: Project, folder: string, names: Names): Promise<Found[]> {
  const found: Found[] = [];
  for (const group of names) {
    for (const path of [group].flat().map((name) => join(folder, name))) {
      const file = await readProjectFile(project, path, MAX_BYTES);
      // A link may lead to other instructions, and not to a secret.
      if (file && (MARKDOWN.test(file.path) || basename(file.path) === basename(path)))
        found.push({ path, file });
    }
    if (found.length > 0) break;
  }
  return found;
}

/** The `@path` words outside code, without a fragment or the punctuation of their sentence. */
function importsOf(text: string): string[] {
  const words = [...text.replace(CODE, '').matchAll(IMPORT)].slice(0, MAX_FILES);
  return words.map(([, word = '']) => word.replace(/#.*|[.,;:!?)]{1,4}$/g, '').replaceAll('\\ ', ' '));
}

/** The subfolders that hold one of these names, nearest first. */
async function findNested(workspace: string, names: readonly string[]): Promise<string[]> {
  const found: string[] = [];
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
    level = next.flatMap(({ inner }) => inner).slice(0, room);
  }
  return found;
}
