import { join } from 'node:path';
import { nameWithin } from '../../paths.ts';
import { type RawPath, rawOf } from '../../snapshots/raw-paths.ts';
import type { Repository } from '../repository.ts';
import { Folder, textOf } from './folder.ts';
import { isDotGit, type Survey, survey } from './survey.ts';
import { Sweep, type SweepOptions } from './sweep.ts';

const MAX_LOCKED_DEPTH = 10;

export type Occasion = Pick<SweepOptions, 'isWorking' | 'report'>;

/** All that a sweep needs, as data, so that another process can make it. */
export interface Learned extends Pick<SweepOptions, 'originals' | 'destinations' | 'readOnly'> {
  repository: Repository;
  /** The user's own links, and folders that cannot be listed. */
  suspects: Set<RawPath>;
  /** The paths that were asked about, and that the agent cannot write to. */
  unwritable: Set<RawPath>;
}

/** What git's directories in one workspace held before any agent worked there, and the sweeps that go back to it. */
export class Baseline {
  /** Resolves with the repository's own git directories, once those are known. */
  own: Promise<RawPath[]> = Promise.resolve([]);
  /** Resolves once all repositories in the workspace are known. */
  all: Promise<Learned>;
  readonly #learned: Learned;
  readonly #areas: string[];
  readonly #mayWrite: (realPath: string) => boolean;

  private constructor(learned: Learned, mayWrite: (realPath: string) => boolean) {
    const { root, gitDirectory } = learned.repository;
    this.#learned = learned;
    this.#areas = nameWithin(root, gitDirectory) === undefined ? [root, gitDirectory] : [root];
    this.#mayWrite = mayWrite;
    this.all = Promise.resolve(learned);
  }

  /** Takes all that is there now for the user's own. */
  static learn(repository: Repository, canWrite: (realPath: string) => boolean): Baseline {
    const learned: Learned = {
      repository,
      originals: new Map(),
      destinations: new Set(),
      readOnly: new Set(),
      suspects: new Set(),
      unwritable: new Set(),
    };
    const baseline = new Baseline(learned, canWrite);
    baseline.own = baseline.#sweep(baseline.#ownSurvey());
    baseline.all = baseline.own.then(async () => {
      const found = await baseline.#survey();
      await baseline.#sweep(found);
      learned.suspects = new Set(found.suspects.filter((path) => !isDotGit(path)));
      return learned;
    });
    // Whoever sweeps hears of a failure.
    baseline.all.catch(() => {});
    return baseline;
  }

  static from(learned: Learned): Baseline {
    return new Baseline(learned, (realPath) => !learned.unwritable.has(rawOf(realPath)));
  }

  async sweepOwn(occasion: Occasion): Promise<void> {
    await this.own;
    await this.#sweep(this.#ownSurvey(), occasion);
  }

  async sweepAll(occasion: Occasion): Promise<void> {
    // However much the agent has left elsewhere, the repository itself is not passed over.
    await this.sweepOwn(occasion);
    const usersOwn = (await this.all).suspects;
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
    const { repository, originals, destinations, readOnly } = this.#learned;
    const sweep = new Sweep({
      ...(occasion ?? { isWorking: false, report() {} }),
      isLearning: !occasion,
      originals,
      destinations,
      readOnly,
      root: rawOf(repository.root),
      gitDirectory: rawOf(repository.gitDirectory),
      owns: (path) => this.#owns(path),
      canWrite: (path) => this.#canWrite(path),
    });
    await sweep.run(found);
    return [...sweep.directories.keys()];
  }

  #survey(): Promise<Survey> {
    // Where the workspace's own `.git` leads, which may be a folder of any name.
    const [first] = this.#learned.destinations;
    return survey(this.#areas, [this.#learned.repository.gitDirectory, ...(first ? [textOf(first)] : [])]);
  }

  #ownSurvey(): Survey {
    return { workTrees: [rawOf(this.#learned.repository.root)], suspects: [] };
  }

  /** The records of other work trees are read-only, but the agent can replace the folder that holds them. */
  #owns(path: RawPath): boolean {
    const liesIn = (folder: string): boolean => nameWithin(folder, textOf(path)) !== undefined;
    const records = join(this.#learned.repository.gitDirectory, 'worktrees');
    return this.#areas.some(liesIn) && this.#canWrite(liesIn(records) ? rawOf(records) : path);
  }

  #canWrite(path: RawPath): boolean {
    const canWrite = this.#mayWrite(textOf(path));
    if (!canWrite) this.#learned.unwritable.add(path);
    return canWrite;
  }
}
