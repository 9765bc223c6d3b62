import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { EventData } from '@harness-runtime/protocol';
import pLimit from 'p-limit';
import { nameWithin } from '../../paths.ts';
import { type RawPath, rawOf, readable } from '../../snapshots/raw-paths.ts';
import type { Repository } from '../repository.ts';
import { bytesOf, type Entry, Folder } from './folder.ts';
import { isDotGit, type Survey, survey } from './survey.ts';
import { Sweep } from './sweep.ts';
import { onChange } from './watch.ts';

const MAX_LOCKED_DEPTH = 10;
const MAX_WATCHED = 100;
const MAX_NAMED = 20;
const MAX_NAME_LENGTH = 300;

/** The repository's own hooks, for the sandbox to keep read-only. A link in their place is left to the guard. */
export async function hooksOf({ gitDirectory }: Repository): Promise<string[]> {
  const hooks = join(gitDirectory, 'hooks');
  const entries = await Promise.all([gitDirectory, hooks].map((path) => lstat(path).catch(() => undefined)));
  return entries.every((entry) => entry?.isDirectory()) ? [hooks] : [];
}

export interface Agent {
  canWrite(realPath: string): boolean;
  /** Tells its live processes apart. */
  processes(): string[];
}

/** What was there when the guard went on duty. */
interface Baseline {
  originals: Map<string, Entry>;
  destinations: Set<RawPath>;
  /** Absent while only the repository's own directories are known. */
  found?: Survey;
  stopWatching(): void;
}

/**
 * Keeps what an agent leaves in a directory in place from being run by the user's git. Mounts cannot do that alone: git
 * must be able to replace its config and to make files in `.git`, and an agent can make a repository anywhere.
 * It cannot tell who made a change, so it is off duty whenever nothing of the agent's runs.
 */
export class GitGuard {
  readonly #repository: Repository;
  readonly #areas: string[];
  readonly #agent: Agent;
  readonly #inOrder = pLimit(1);
  readonly #setAside = new Set<RawPath>();
  #baseline: Baseline | undefined;
  /** The harness and its helpers, as the first turn found them. */
  #residents: Set<string> | undefined;
  #failure: Error | undefined;
  #closed = false;

  constructor(repository: Repository, agent: Agent) {
    const { root, gitDirectory } = repository;
    this.#repository = repository;
    this.#areas = nameWithin(root, gitDirectory) === undefined ? [root, gitDirectory] : [root];
    this.#agent = agent;
  }

  /** Resolves once the repository itself is guarded. The search for those inside it goes on while the harness starts. */
  start(): Promise<void> {
    const started = this.#queue(() => this.#learnOwn());
    void this.#queue(() => this.#learnAll());
    return started;
  }

  beginTurn(): Promise<void> {
    this.#residents ??= new Set(this.#agent.processes());
    void this.start();
    return this.#queue(async () => {});
  }

  async endTurn(): Promise<EventData<'notice'>[]> {
    await this.#queue(async () => {
      // Asked first, so that whatever ends in between has ended before the sweep.
      const isAlone = this.#agent.processes().every((each) => this.#residents?.has(each));
      await this.#sweepAll().finally(() => isAlone && this.#goOffDuty());
    });
    const prefix = `${rawOf(this.#repository.root)}/`;
    const names = [...this.#setAside].map((name) => readable(name.replaceAll(prefix, '')));
    const notices = noticesOf(names, this.#failure);
    this.#setAside.clear();
    this.#failure = undefined;
    return notices;
  }

  /** Call it once no process of the agent is left. `endTurn` then still tells of what it found. */
  close(): Promise<void> {
    this.#closed = true;
    return this.#queue(() => this.#sweepAll().finally(() => this.#goOffDuty()));
  }

  /** Never rejects. The next notice tells of a failure. */
  #queue(work: () => Promise<void>): Promise<void> {
    return this.#inOrder(work).catch((error) => {
      this.#failure = error;
    });
  }

  async #learnOwn(): Promise<void> {
    if (this.#baseline || this.#closed) return;
    const baseline: Baseline = { originals: new Map(), destinations: new Set(), stopWatching() {} };
    const directories = await this.#sweep(baseline, this.#own(), { isLearning: true });
    // An editor runs git by itself, long before the turn ends.
    const watched = [rawOf(this.#repository.root), ...directories].slice(0, MAX_WATCHED);
    baseline.stopWatching = onChange(watched, () =>
      this.#queue(async () => {
        if (this.#baseline === baseline) await this.#sweep(baseline, this.#own(), { isWorking: true });
      }),
    );
    this.#baseline = baseline;
  }

  async #learnAll(): Promise<void> {
    const baseline = this.#baseline;
    if (!baseline || baseline.found) return;
    const found = await survey(this.#areas, this.#repository.gitDirectory);
    await this.#sweep(baseline, found, { isLearning: true });
    baseline.found = found;
  }

  async #sweepAll(): Promise<void> {
    const baseline = this.#baseline;
    if (!baseline) return;
    // However much the agent has left elsewhere, the repository itself is not passed over.
    await this.#sweep(baseline, this.#own());
    if (!baseline.found) return;
    const seen = new Set(baseline.found.suspects.filter((path) => !isDotGit(path)));
    for (let depth = 0; depth < MAX_LOCKED_DEPTH; depth++) {
      const found = await survey(this.#areas, this.#repository.gitDirectory);
      if (!(await this.#unlock(found.suspects.filter((path) => !seen.has(path)))))
        return void (await this.#sweep(baseline, found));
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

  async #sweep(
    { originals, destinations }: Baseline,
    found: Survey,
    { isLearning = false, isWorking = false } = {},
  ): Promise<RawPath[]> {
    const sweep = new Sweep({
      ...{ originals, destinations, isLearning, isWorking },
      gitDirectory: rawOf(this.#repository.gitDirectory),
      owns: (path) => this.#owns(path),
      report: (what) => this.#setAside.add(what),
    });
    await sweep.run(found);
    return [...sweep.directories.keys()];
  }

  #goOffDuty(): void {
    this.#baseline?.stopWatching();
    this.#baseline = undefined;
  }

  #own(): Survey {
    return { workTrees: [rawOf(this.#repository.root)], suspects: [] };
  }

  #owns(path: RawPath): boolean {
    const text = bytesOf(path).toString();
    return this.#areas.some((area) => nameWithin(area, text) !== undefined) && this.#agent.canWrite(text);
  }
}

function noticesOf(names: string[], failure: Error | undefined): EventData<'notice'>[] {
  const shown = names.slice(0, MAX_NAMED).map((name) => name.slice(0, MAX_NAME_LENGTH));
  const more = names.length > MAX_NAMED ? `; and ${names.length - MAX_NAMED} more` : '';
  return [
    names.length > 0 &&
      `Git could have run these outside the sandbox, so they were set aside: ${shown.join('; ')}${more}. Files named *.set-aside-* hold what was there.`,
    failure &&
      `Not all that the agent left for git could be checked (${failure.message}). Look at the config and hooks in each .git before you run git there.`,
  ].flatMap((message) => (message ? [{ code: 'GIT_SET_ASIDE', message }] : []));
}
