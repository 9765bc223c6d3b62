import type { JsonObject } from '@harness-runtime/protocol';
import { z } from 'zod';

export interface ToolNames {
  shell: string;
  /** The argument of the shell tool that says where it runs. */
  folder: string;
  glob: string;
  grep: string;
}

export const Arguments = z.record(z.string(), z.json()).catch({});
const LEAVES_FOLDER = /\.\.|(^|[{,])\s*[/~]/;

/** A call's input for the policy. The model can add arguments that a tool ignores, and those must not count. */
export function argumentsOf(rawInput: unknown, name: string, tools: ToolNames): JsonObject {
  const { command = null, args: _, ...given } = Arguments.parse(rawInput);
  if (name === tools.shell) return { command, cwd: given[tools.folder] || '.' };
  if (name !== tools.glob && name !== tools.grep) return given;
  // A read with no path counts as outside the workspace, and no `match` allows it.
  if (name === tools.glob && LEAVES_FOLDER.test(String(given.pattern)))
    return { pattern: given.pattern ?? null, folder: given.path || '.' };
  return { ...given, path: given.path || '.' };
}
