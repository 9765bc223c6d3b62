import { mkdtemp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { onAbort, startThread, ThreadPool, untilAborted } from '@harness-runtime/util/internal';
import { removeDirectory } from '../directories.ts';
import type { Captured } from './capture.ts';
import { refreshIndex } from './clone.ts';
import { type Folders, NotCacheable } from './format.ts';
import type { Answer, Jobs, Message } from './setup-results-thread.ts';
import type { Survey } from './survey.ts';

/** A job that has begun stops at its next file. One that waits for a thread will do nothing. */
const STOP_GRACE_MS = 2000;

const threads = new ThreadPool<Message, Answer>(() => startThread('setup-results-thread', import.meta.url));

/** Reads and writes what setup leaves in one conversation's folders, off the event loop. Nothing else may write there. */
export interface SetupFolders {
  survey(commands: readonly string[]): Promise<Survey>;
  /** Copies what has changed into the empty folder `to`. Throws `NotCacheable` if no copy would be whole. */
  capture(before: Survey, to: string, maxBytes: number): Promise<Captured>;
  /** Gives the files of a clone in which nothing has run the time of an earlier clone. */
  backdate(modifiedMs: number): Promise<void>;
  /** False if the result has nothing to add. */
  restore(from: string, part: 'all' | 'dependencies'): Promise<boolean>;
  /** For files that were copied from other folders. `paths` are what setup left in the workspace that no snapshot holds. */
  relocate(from: Folders, paths: readonly string[]): Promise<void>;
  /** True if the folders are then as they were. */
  discardAdded(before: Survey): Promise<boolean>;
}

export function setupFilesOf(tenant: string, folders: Folders, signal: AbortSignal): SetupFolders {
  async function run<Name extends keyof Jobs>(
    name: Name,
    job: Parameters<Jobs[Name]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const stop = new Int32Array(new SharedArrayBuffer(4));
    const stopListening = onAbort(signal, () => Atomics.store(stop, 0, 1));
    const answering = threads.run(tenant, { name, job, stop });
    const answer = await untilAborted(answering, signal, STOP_GRACE_MS).finally(stopListening);
    if ('value' in answer) return answer.value as Awaited<ReturnType<Jobs[Name]>>;
    throw 'refusal' in answer ? new NotCacheable(answer.refusal) : answer.error;
  }

  async function withScratch<Result>(work: (scratch: string) => Promise<Result>): Promise<Result> {
    const scratch = await mkdtemp(join(dirname(folders.workspace), 'incoming-'));
    return work(scratch).finally(() => removeDirectory(scratch));
  }

  return {
    survey: (commands) => run('survey', { folders, commands }),
    capture: (before, to, maxBytes) => run('capture', { folders, before, to, maxBytes }),
    async backdate(modifiedMs) {
      await run('backdate', { workspace: folders.workspace, modifiedMs });
      await refreshIndex(folders.workspace, signal);
    },
    restore: (from, part) => withScratch((scratch) => run('restore', { from, folders, scratch, part })),
    relocate: (from, paths) => withScratch((scratch) => run('relocate', { folders, from, paths, scratch })),
    discardAdded: (before) => withScratch((scratch) => run('discardAdded', { folders, before, scratch })),
  };
}
