import { readlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';

const MAX_LINKS = 256;

/** Asked about each link on the way. One that it turns down is taken for a plain name. */
type LinkFilter = (link: string, target: string) => boolean;

export async function locate(
  path: string,
  workspace: string,
  home: string,
  follows?: LinkFilter,
): Promise<string> {
  const expanded = path === '~' || path.startsWith('~/') ? home + path.slice(1) : path;
  const real = await followLinks(expanded, workspace, follows);
  return nameWithin(workspace, real) ?? real;
}

/** The relative name of `path`, or `undefined` when it lies outside `directory`. */
export function nameWithin(directory: string, path: string): string | undefined {
  const name = relative(directory, path);
  return name === '..' || name.startsWith('../') ? undefined : name || '.';
}

/** Walks name by name as the kernel does, so `..` leaves a link's target. Unlike `realpath`, nothing need exist. */
export async function followLinks(path: string, cwd: string, follows?: LinkFilter): Promise<string> {
  let current = isAbsolute(path) ? '/' : cwd;
  let links = 0;
  const remaining = path.split('/').reverse();
  for (let name = remaining.pop(); name !== undefined; name = remaining.pop()) {
    current = join(current, name);
    const target = await linkTarget(current, cwd);
    if (target === undefined || follows?.(current, target) === false) continue;
    if (++links > MAX_LINKS) {
      throw new ProtocolError(
        'VALIDATION_ERROR',
        `The path ${JSON.stringify(path)} passes through more than ${MAX_LINKS} links. Remove the loop.`,
      );
    }
    current = isAbsolute(target) ? '/' : dirname(current);
    remaining.push(...target.split('/').reverse());
  }
  return current;
}

async function linkTarget(path: string, cwd: string): Promise<string | undefined> {
  // Read from here, the links in /proc would describe the server and not the harness.
  if (/^\/proc\/(thread-)?self\/cwd$/.test(path)) return cwd;
  if (/^\/proc\/[^/]+\/root$/.test(path)) return '/';
  if (path.startsWith('/proc/')) return undefined;
  return readlink(path).catch(() => undefined);
}
