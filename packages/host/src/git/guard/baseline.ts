import { nameWithin } from '../../paths.ts';
import { type RawPath, rawOf } from '../../snapshots/raw-paths.ts';
import type { Repository } from '../repository.ts';
import { type Entry, Folder, textOf } from './folder.ts';
import { isDotGit, type Survey, survey } from './survey.ts';
import { Sweep, type SweepOptions } from './sweep.ts';

const MAX_LOCKED_DEPTH = 10;

export type Occasion = Pick<SweepOptions, 'isWorking' | 'report'>;

/** What git's directories in one workspace held before any agent worked there, and the sweeps that go back to it. */
export class Baseline {
  /** Resolves with the repository's own git directories, once those are known. */
  readonly own: Promise<RawPath[]>;
  /** Resolves once all repositories in the workspace are known. */
  readonly all: Promise<Survey>;
  readonly #repository: Repository;
  readonly #areas: string[];
  readonly #canWrite: (realPath: string) => boolean;
  readonly #originals = new Map<string, Entry>();
  readonly #destinations = new Set<RawPath>();

  constructor(repository: Repository, canWrite: (realPath: string) => boolean) {
    const { root, gitDirectory } = repository;
    this.#repository = repository;
    this.#areas = nameWithin(root, gitDirectory) === undefined ? [root, gitDirectory] : [root];
    this.#canWrite = canWrite;
    this.own = this.#sweep(this.#ownSurvey());
    this.all = this.own.then(async () => {
      const found = await this.#survey();
      await this.#sweep(found);
      return found;
    });
    // Whoever sweeps hears of a failure.
    this.all.catch(() => {});
  }

  async sweepOwn(occasion: Occasion): Promise<void> {
    await this.own;
    await this.#sweep(this.#ownSurvey(), occasion);
  }

  async sweepAll(occasion: Occasion): Promise<void> {
    // However much the agent has left elsewhere, the repository itself is not passed over.
    await this.sweepOwn(occasion);
    const usersOwn = new Set((await this.all).suspects.filter((path) => !isDotGit(path)));
    for (let depth = 0; depth < MAX_LOCKED_DEPTH; depth++) {
      const found = await this.#survey();
      if (!(await this.#unlock(found.suspects.filter((path) => !usersOwn.has(path)))))
        return void (await this.#sweep(found, occasion));
    }
    throw new Error('too many folders cannot be listed');
  }

  /** Git can pass through a folder that nobody may list. True if there was one, so that more may lie behind it. */
  async #unlock(paths: readonly RawPath[]): Promise<boolean> {
    let hasOpened = false;
    for (const path of paths.filter((each) => this.#owns(each)))
      await Folder.visit(path, async (folder) => {
        if (await folder.unlock(0o400)) hasOpened = true;
      });
    return hasOpened;
  }

  /** With no occasion, it learns. */
  async #sweep(found: Survey, occasion?: Occasion): Promise<RawPath[]> {
    const sweep = new Sweep({
      ...(occasion ?? { isWorking: false, report() {} }),
      isLearning: !occasion,
      originals: this.#originals,
      destinations: this.#destinations,
      root: rawOf(this.#repository.root),
      gitDirectory: rawOf(this.#repository.gitDirectory),
      owns: (path) => this.#owns(path),
    });
    await sweep.run(found);
    return [...sweep.directories.keys()];
  }

  #survey(): Promise<Survey> {
    // Where the workspace's own `.git` leads, which may be a folder of any name.
    const [first] = this.#destinations;
    return survey(this.#areas, [this.#repository.gitDirectory, ...(first ? [textOf(first)] : [])]);
  }

  #ownSurvey(): Survey {
    return { workTrees: [rawOf(this.#repository.root)], suspects: [] };
  }

  #owns(path: RawPath): boolean {
    const text = textOf(path);
    return this.#areas.some((area) => nameWithin(area, text) !== undefined) && this.#canWrite(text);
  }
}
