import type { SessionHost } from '@harness-runtime/core';
import { namesOf } from '@harness-runtime/providers/internal';
import { z } from 'zod';

export const PathSchema = z
  .string()
  .min(1)
  .max(4096)
  .refine((path) => !path.includes('\0'), 'A path cannot hold a NUL character');

export interface PathInput {
  /** The file that the path leads to, which is the one that a tool opens. */
  path: string;
  /** Where links make them differ: that file, the link and the path as written. The strictest rule decides. */
  paths?: string[];
}

export async function pathInput(written: string, host: SessionHost): Promise<PathInput> {
  const paths = await namesOf(
    written.replace(/^~(?=\/|$)/, () => host.home),
    host,
  );
  const [path] = paths;
  return paths.length > 1 ? { path, paths } : { path };
}

export function namesIn({ path, paths = [path] }: PathInput): string[] {
  return paths;
}
