import type { Repository } from '../git/repository.ts';
import { GIT_STALL_MS, type GitOptions, type GitSandbox } from '../git/run.ts';
import { inStore } from './object-store.ts';

/** A workspace, and the `directory` that stores its snapshots. */
export interface Site {
  directory: string;
  workspace: string;
  sandbox?: GitSandbox | undefined;
  /** The repository around the workspace, where the conversation may read one that lies outside it. */
  repository?: (() => Promise<Repository | undefined>) | undefined;
  /** Ends the snapshot that is being taken. */
  signal?: AbortSignal | undefined;
}

/** Confined, since git checks a path and then opens it by name, and an agent can put a link there in between. */
export function inWorkspace(
  { directory, workspace, sandbox, signal }: Site,
  alsoReads: string[] = [],
): GitOptions {
  const confined = sandbox && { sandbox, reads: [workspace, ...alsoReads], writes: directory };
  return { ...inStore(directory, workspace), confined, signal, stallMs: GIT_STALL_MS };
}
