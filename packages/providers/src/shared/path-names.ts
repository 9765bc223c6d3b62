import { basename, dirname, join, relative, resolve } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';

export type Locator = Pick<SessionHost, 'workspace' | 'locate'>;

/**
 * Every name under which a policy must judge a path: first the file that it leads to, and then, where links make
 * them differ, the link itself and the path as written. So a rule for `.env` holds when `.env` is a link.
 */
export async function namesOf(path: string, host: Locator): Promise<[string, ...string[]]> {
  const { workspace } = host;
  const written = resolve(workspace, path);
  const inside = relative(workspace, written);
  // A path that cannot be followed keeps its absolute name, which policy takes as outside.
  const locate = (each: string): Promise<string> => host.locate(each).catch(() => resolve(workspace, each));
  const target = await locate(path);
  const link = inside === '' ? '.' : join(await locate(dirname(path)), basename(path));
  const asWritten = inside === '..' || inside.startsWith('../') ? written : inside || '.';
  return [target, ...new Set([link, asWritten].filter((name) => name !== target))];
}
