import type { GitOptions, GitSandbox } from '../git/run.ts';
import { inStore } from './object-store.ts';

/** A workspace, and the `directory` that stores its snapshots. */
export interface Site {
  directory: string;
  workspace: string;
  sandbox?: GitSandbox | undefined;
}

/** Confined, since git checks a path and then opens it by name, and an agent can put a link there in between. */
export function inWorkspace({ directory, workspace, sandbox }: Site, index?: string): GitOptions {
  const confined = sandbox && { sandbox, reads: [workspace], writes: directory };
  return { ...inStore(directory, workspace, index), confined };
}
