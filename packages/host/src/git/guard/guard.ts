import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { EventData } from '@harness-runtime/protocol';
import pLimit from 'p-limit';
import { unlessMissing } from '../../missing.ts';
import { rawOf, readable } from '../../snapshots/raw-paths.ts';
import type { Repository } from '../repository.ts';
import { Baseline, type Occasion } from './baseline.ts';
import { onChange } from './watch.ts';

const MAX_WATCHED = 100;
const MAX_NAMED = 20;
const MAX_NAME_LENGTH = 300;

export interface GuardedSession {
  /** The conversation's own, where messages wait for its next turn. */
  directory: string;
  canWrite(realPath: string): boolean;
  /** Tells apart its live processes, other than those that the provider itself started. */
  offspring(): string[];
}

interface Duty {
  baseline: Baseline;
  guards: Set<GitGuard>;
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
  readonly #untold: string;
  readonly #inOrder = pLimit(1);
  readonly #setAside = new Set<string>();
  #duty: Duty | undefined;
  #stopWatching: (() => void) | undefined;
  /** The harness's helpers, as the first turn found them. */
  #helpers: Set<string> | undefined;
  #failure: Error | undefined;
  #closed = false;

  constructor(repository: Repository, session: GuardedSession) {
    this.#repository = repository;
    this.#session = session;
    this.#untold = join(session.directory, 'git-messages');
  }

  /** Resolves once the repository itself is guarded. The search for those inside it goes on while the harness starts. */
  start(): Promise<void> {
    return this.#queue(() => this.#goOnDuty());
  }

  beginTurn(): Promise<void> {
    this.#helpers ??= new Set(this.#session.offspring());
    return this.#queue(async () => {
      await this.#goOnDuty();
      await this.#duty?.baseline.all;
    });
  }

  async endTurn(): Promise<EventData<'notice'>[]> {
    await this.#queue(() =>
      // Asked first, so that whatever ends in between has ended before the sweep.
      this.#sweep(this.#session.offspring().every((each) => this.#helpers?.has(each))),
    );
    const earlier: string[] = await readFile(this.#untold, 'utf8')
      .then(JSON.parse)
      .catch(() => []);
    if (earlier.length > 0) await this.#queue(() => rm(this.#untold, { force: true }));
    return [...earlier, ...this.#takeMessages()].map((message) => ({ code: 'GIT_SET_ASIDE', message }));
  }

  /** Call it once no process of the agent is left. The conversation's next `endTurn` tells of what it found. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#queue(() => this.#sweep(true));
    await this.#queue(async () => {
      const messages = this.#takeMessages();
      if (messages.length > 0) await writeFile(this.#untold, JSON.stringify(messages)).catch(unlessMissing);
    });
  }

  /** Never rejects. The next notice tells of a failure. */
  #queue(work: () => Promise<void>): Promise<void> {
    return this.#inOrder(work).catch((error) => {
      this.#failure = error;
    });
  }

  async #goOnDuty(): Promise<void> {
    if (this.#duty || this.#closed) return;
    const { root } = this.#repository;
    const duty = duties.get(root) ?? {
      baseline: new Baseline(this.#repository, this.#session.canWrite),
      guards: new Set(),
    };
    duties.set(root, duty);
    duty.guards.add(this);
    this.#duty = duty;
    const own = (await duty.baseline.own).flatMap((path) => [path, join(path, 'hooks')]);
    // An editor runs git by itself, long before the turn ends.
    this.#stopWatching = onChange([rawOf(root), ...own].slice(0, MAX_WATCHED), () =>
      this.#queue(async () => this.#duty?.baseline.sweepOwn(this.#occasion(true))),
    );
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
    await duty.baseline.sweepAll(this.#occasion(hasCompany)).finally(() => {
      const { root } = this.#repository;
      if (duty.guards.size === 0 && duties.get(root) === duty) duties.delete(root);
    });
  }

  #occasion(isWorking: boolean): Occasion {
    const prefix = `${rawOf(this.#repository.root)}/`;
    return { isWorking, report: (what) => this.#setAside.add(readable(what.replaceAll(prefix, ''))) };
  }

  #takeMessages(): string[] {
    const names = [...this.#setAside];
    const shown = names.slice(0, MAX_NAMED).map((name) => name.slice(0, MAX_NAME_LENGTH));
    const more = names.length > MAX_NAMED ? `; and ${names.length - MAX_NAMED} more` : '';
    const messages = [
      names.length > 0 &&
        `Git could have run these outside the sandbox, so they were set aside: ${shown.join('; ')}${more}. Files named *.set-aside-* hold what was there.`,
      this.#failure &&
        `Not all that the agent left for git could be checked (${this.#failure.message}). Look at the config and hooks in each .git before you run git there.`,
    ];
    this.#setAside.clear();
    this.#failure = undefined;
    return messages.filter((message) => typeof message === 'string');
  }
}
