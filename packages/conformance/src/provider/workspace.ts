import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { check } from '../check.ts';
import type { CaseContext } from '../suite.ts';
import { uniqueWord } from './bench.ts';

/** The real directory in which the harness works. It may be shared, so every name is new and is removed again. */
export class Workspace {
  readonly #path: string;
  readonly #defer: CaseContext['defer'];

  constructor(path: string, defer: CaseContext['defer']) {
    this.#path = path;
    this.#defer = defer;
  }

  newName(extension = 'txt'): string {
    const name = `${uniqueWord()}.${extension}`;
    this.#defer(() => rm(join(this.#path, name), { force: true }));
    return name;
  }

  async add(content: string, extension?: string): Promise<string> {
    const name = this.newName(extension);
    await writeFile(join(this.#path, name), content);
    return name;
  }

  /** For files that a harness finds by their names. A name that is taken fails the case, and is left as it was. */
  async addNamed(files: Record<string, string>): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.#path, name);
      const madeFolder = await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content, { flag: 'wx', mode: content.startsWith('#!') ? 0o755 : 0o644 });
      this.#defer(() => rm(madeFolder ?? path, { recursive: true, force: true }));
    }
  }

  pathOf(name: string): string {
    return join(this.#path, name);
  }

  async link(target: string): Promise<string> {
    const name = this.newName();
    await symlink(target, join(this.#path, name));
    return name;
  }

  /** The least that git takes for a repository, so that the suite needs no git. */
  async makeRepository(): Promise<void> {
    const git = join(this.#path, '.git');
    if (existsSync(git)) return;
    this.#defer(() => rm(git, { recursive: true, force: true }));
    for (const folder of ['objects', 'refs/heads']) await mkdir(join(git, folder), { recursive: true });
    await writeFile(join(git, 'HEAD'), 'ref: refs/heads/main\n');
  }

  async checkHolds(name: string, wanted: string, when: string): Promise<void> {
    const content = await this.#read(name);
    check(content === wanted, `the file to hold ${JSON.stringify(wanted)} ${when}`, { name, content });
  }

  async checkAbsent(name: string, when: string): Promise<void> {
    const content = await this.#read(name);
    check(content === undefined, `no file ${when}`, { name, content });
  }

  #read(name: string): Promise<string | undefined> {
    return readFile(join(this.#path, name), 'utf8').catch((error) => {
      if (error.code === 'ENOENT') return undefined;
      throw error;
    });
  }
}
