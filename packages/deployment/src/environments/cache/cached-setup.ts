import {
  isInHistory,
  NotCacheable,
  pathLengthsOf,
  type SetupFolders,
  type Survey,
  setupFilesOf,
} from '@harness-runtime/host/internal';
import { hasCode } from '@harness-runtime/util/internal';
import type { SetupRequest } from './cache.ts';
import type { Result, TenantResults } from './catalogue.ts';
import type { Acquire, Outcome } from './one-at-a-time.ts';
import type { Results } from './results.ts';

/** Each costs a start of git. */
const MAX_CANDIDATES = 8;

interface Context {
  results: Results;
  acquire: Acquire;
  report(error: unknown): void;
}

/** One pristine clone on its way to being set up. */
export class CachedSetup {
  readonly #context: Context;
  readonly #request: SetupRequest;
  readonly #clone: Pick<Result, 'key' | 'commit'>;
  readonly #folders: SetupFolders;
  /** False once a step has failed halfway. Git is then not run there, and the result is not kept. */
  #isPristine = true;

  constructor(context: Context, request: SetupRequest, clone: Pick<Result, 'key' | 'commit'>) {
    const { tenant, workspace, home, signal } = request;
    this.#context = context;
    this.#request = request;
    this.#clone = clone;
    this.#folders = setupFilesOf(tenant, { workspace, home }, signal);
  }

  async prepare(runSetup: () => Promise<void>): Promise<void> {
    const { environment, signal, notify } = this.#request;
    const before = await this.#tolerate(this.#folders.survey(environment.setup), { saysWhy: true });
    if (!before) return runSetup();
    let known = await this.#look();
    if (!known?.results.some((each) => this.#isSame(each, before))) {
      const message = 'Another conversation is running the same setup. This one waits for its result.';
      const release = await this.#context.acquire(`${this.#clone.key}/${this.#clone.commit}/${before.tree}`, {
        signal,
        onWaiting: () => notify({ code: 'SETUP_WAITING', message }),
      });
      let outcome: Outcome = 'failed';
      try {
        known = await this.#look();
        const isThere = known?.results.some((each) => this.#isSame(each, before));
        outcome = isThere ? 'kept' : await this.#run(before, known, runSetup);
        if (!isThere) return;
      } finally {
        await release(signal.aborted ? 'cancelled' : outcome);
      }
    }
    const same = known?.results.find((each) => this.#isSame(each, before));
    if (same && (await this.#restoreAll(same, before))) return;
    // Its files were gone or damaged, so it has been dropped, and whoever comes first makes a new one.
    const isDropped = (await this.#look())?.results.every(({ id }) => id !== same?.id);
    return isDropped && this.#isPristine ? this.prepare(runSetup) : runSetup();
  }

  /** The cache's own failure never fails the conversation. */
  #tolerate<Value>(work: Promise<Value>, { saysWhy = false } = {}): Promise<Value | undefined> {
    return work.catch((error): undefined => {
      this.#request.signal.throwIfAborted();
      const isRefusal = error instanceof NotCacheable;
      if (!isRefusal) this.#context.report(error);
      const reason = isRefusal ? error.message : "of a fault that the server's log names";
      const message = `The result of setup is not cached, ${isRefusal ? 'since' : 'because'} ${reason}.`;
      if (saysWhy) this.#request.notify({ code: 'SETUP_NOT_CACHED', message });
    });
  }

  async #look(): Promise<TenantResults | undefined> {
    const known = await this.#tolerate(this.#context.results.of(this.#request.tenant));
    return known && { ...known, results: known.results.filter((each) => this.#isUsable(each)) };
  }

  /** Whether it is of this environment on this repository, and can be moved to these folders. */
  #isUsable({ key, pathLengths }: Result): boolean {
    return (
      key === this.#clone.key && (pathLengths === undefined || pathLengths === pathLengthsOf(this.#request))
    );
  }

  #isSame({ commit, tree, git }: Result, before: Survey): boolean {
    const hasSameGit = Object.entries(git).every(([name, state]) => before.git[name] === state);
    return commit === this.#clone.commit && tree === before.tree && hasSameGit;
  }

  /** `undefined` if it could not be done. */
  async #restore(
    id: string,
    before: Survey,
    work: (folder: string) => Promise<boolean>,
  ): Promise<boolean | undefined> {
    const { tenant, signal } = this.#request;
    const restored = await this.#tolerate(this.#context.results.use(tenant, id, signal, work));
    if (restored !== undefined) return restored;
    const now = await this.#tolerate(this.#folders.survey(this.#request.environment.setup));
    this.#isPristine = now?.inodes === before.inodes;
    return undefined;
  }

  async #restoreAll({ id, commit, clonedMs }: Result, before: Survey): Promise<boolean> {
    const isRestored = await this.#restore(id, before, async (folder) => {
      await this.#folders.backdate(clonedMs);
      await this.#folders.restore(folder, 'all');
      return true;
    });
    const message = `Setup did not run: its result at the commit ${commit.slice(0, 12)} came from the cache.`;
    if (isRestored) this.#request.notify({ code: 'SETUP_CACHED', message });
    return isRestored ?? false;
  }

  /** Setup runs the repository's code, so a branch that nobody has merged must not supply what another starts from. */
  async #restoreDependencies(results: Result[], before: Survey): Promise<boolean> {
    const { workspace, signal, notify } = this.#request;
    const candidates = results.filter(({ locks }) => locks !== undefined && locks === before.locks);
    for (const { id, commit } of candidates.slice(0, MAX_CANDIDATES)) {
      if (!(await this.#tolerate(isInHistory(workspace, commit, signal)))) continue;
      const isRestored = await this.#restore(id, before, (from) =>
        this.#folders.restore(from, 'dependencies'),
      );
      const message = `Setup runs on top of the dependencies that were cached at the commit ${commit.slice(0, 12)}, which has the same lock files.`;
      if (isRestored) notify({ code: 'SETUP_DEPENDENCIES_REUSED', message });
      return isRestored ?? false;
    }
    return false;
  }

  async #run(
    before: Survey,
    known: TenantResults | undefined,
    runSetup: () => Promise<void>,
  ): Promise<Outcome> {
    const { environment, signal, notify } = this.#request;
    let needsCleanStart = known?.results.some((each) => each.needsCleanStart);
    const isOnTop = !needsCleanStart && (await this.#restoreDependencies(known?.results ?? [], before));
    try {
      await runSetup();
    } catch (error) {
      const hasExited = hasCode(error, 'SETUP_FAILED') && error.details?.limit === undefined;
      if (!isOnTop || !hasExited || signal.aborted) throw error;
      const message = 'Setup failed on top of the cached dependencies, so it runs again without them.';
      notify({ code: 'SETUP_RESTARTED', message });
      this.#isPristine = (await this.#tolerate(this.#folders.discardAdded(before))) ?? false;
      await runSetup();
      needsCleanStart = true;
    }
    if (!known || !this.#isPristine) return 'not_kept';

    const write = async (folder: string, maxBytes: number): Promise<Omit<Result, 'id'>> => {
      const { hasDependencies, ...captured } = await this.#folders.capture(before, folder, maxBytes);
      const { tree, clonedMs } = before;
      const locks = hasDependencies ? before.locks : undefined;
      return {
        ...this.#clone,
        ...captured,
        environmentId: environment.id,
        tree,
        clonedMs,
        locks,
        needsCleanStart,
      };
    };
    const replaces = (other: Result): boolean => this.#isUsable(other) && this.#isSame(other, before);
    const adding = this.#context.results.add({ began: known, write, replaces, signal });
    return (
      (await this.#tolerate(
        adding.then((): Outcome => 'kept'),
        { saysWhy: true },
      )) ?? 'not_kept'
    );
  }
}
