import { join } from 'node:path';
import type { EventData } from '@harness-runtime/protocol';
import pLimit from 'p-limit';
import { rawOf } from '../../snapshots/raw-paths.ts';
import type { Repository } from '../repository.ts';
import { Baseline, type Occasion } from './baseline.ts';
import { coverCrash } from './crash-cover.ts';
import { Findings } from './findings.ts';
import { onChange } from './watch.ts';

const MAX_WATCHED = 100;

export interface GuardedSession {
  dataDir: string;
  /** The conversation's own, where messages wait for its next turn. */
  directory: string;
  canWrite(realPath: string): boolean;
  /** Tells apart its live processes, other than those that the provider itself started. */
  descendants(): string[];
}

interface Duty {
  baseline: Baseline;
  guards: Set<GitGuard>;
  /** Resolves once a crash would be followed by a sweep, with the way to call that off. */
  cover: Promise<() => Promise<void>>;
}

/** By the top of the workspace. A second conversation there must not take the first one's changes for the user's. */
const duties = new Map<string, Duty>();

/**
 * Keeps what an agent leaves in a directory in place from being run by the user's git. Read-only mounts cannot do that:
 * git must be able to replace its config and to make files in `.git`, and an agent can make a repository anywhere.
 * It cannot tell who made a change, so it is off duty whenever nothing of the agent's runs.
 */
export class GitGuard {
  readonly #repository: Repository;
  readonly #session: GuardedSession;
  readonly #findings: Findings;
  readonly #inOrder = pLimit(1);
  #duty: Duty | undefined;
  #stopWatching: (() => void) | undefined;
  /** The harness's helpers, as the first turn found them. */
  #helpers: Set<string> | undefined;
  #closed = false;

  constructor(repository: Repository, session: GuardedSession) {
    this.#repository = repository;
    this.#session = session;
    this.#findings = new Findings(repository.root, session.directory);
  }

  /** Resolves once the repository itself is guarded. The search for those inside it goes on while the harness starts. */
  start(): Promise<void> {
    return this.#queue(() => this.#goOnDuty());
  }

  beginTurn(): Promise<void> {
    this.#helpers ??= new Set(this.#session.descendants());
    return this.#queue(async () => {
      await this.#goOnDuty();
      await this.#duty?.cover;
    });
  }

  async endTurn(): Promise<EventData<'notice'>[]> {
    await this.#queue(() =>
      // Asked first, so that whatever ends in between has ended before the sweep.
      this.#sweep(this.#session.descendants().every((each) => this.#helpers?.has(each))),
    );
    const messages = await this.#inOrder(() => this.#findings.take());
    return messages.map((message) => ({ code: 'GIT_SET_ASIDE', message }));
  }

  /** Call it once no process of the agent is left. The conversation's next `endTurn` tells of what it found. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#queue(() => this.#sweep(true));
    await this.#queue(async () => void (await this.#findings.save()));
  }

  /** Never rejects. The next notice tells of a failure. */
  #queue(work: () => Promise<void>): Promise<void> {
    return this.#inOrder(work).catch(this.#findings.fail);
  }

  async #goOnDuty(): Promise<void> {
    if (this.#duty || this.#closed) return;
    const { root } = this.#repository;
    const duty = duties.get(root) ?? this.#newDuty();
    duties.set(root, duty);
    duty.guards.add(this);
    this.#duty = duty;
    const own = (await duty.baseline.own).flatMap((path) => [path, join(path, 'hooks')]);
    // An editor runs git by itself, long before the turn ends.
    this.#stopWatching = onChange([rawOf(root), ...own].slice(0, MAX_WATCHED), () =>
      this.#queue(async () => this.#duty?.baseline.sweepOwn(this.#occasion(true))),
    );
  }

  #newDuty(): Duty {
    const { dataDir, directory, canWrite } = this.#session;
    const baseline = Baseline.learn(this.#repository, canWrite);
    const cover = baseline.all.then((learned) => coverCrash(dataDir, { learned, directory }));
    // The turn that begins hears of a failure.
    cover.catch(() => {});
    return { baseline, guards: new Set(), cover };
  }

  async #sweep(isLast: boolean): Promise<void> {
    const duty = this.#duty;
    if (!duty) return;
    const hasCompany = duty.guards.size > 1;
    if (isLast) {
      this.#stopWatching?.();
      this.#duty = undefined;
      duty.guards.delete(this);
    }
    await duty.baseline.sweepAll(this.#occasion(hasCompany)).finally(async () => {
      const { root } = this.#repository;
      if (duty.guards.size > 0 || duties.get(root) !== duty) return;
      duties.delete(root);
      await (await duty.cover.catch(() => undefined))?.();
    });
  }

  #occasion(isWorking: boolean): Occasion {
    return { isWorking, report: this.#findings.report };
  }
}
