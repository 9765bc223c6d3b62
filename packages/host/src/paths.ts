import { dirname, isAbsolute, join, relative } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { linkAt } from './look-ups.ts';

const MAX_LINKS = 256;

interface LinkOptions {
  /** Asked about each name on the way. One that it turns down is taken for a plain name, and is not looked at. */
  mayFollow?: ((path: string) => boolean) | undefined;
  onLink?(link: string, target: string): void;
}

export async function locate(
  path: string,
  workspace: string,
  home: string,
  mayFollow?: LinkOptions['mayFollow'],
): Promise<string> {
  const expanded = path === '~' || path.startsWith('~/') ? home + path.slice(1) : path;
  const real = await followLinks(expanded, workspace, { mayFollow });
  return nameWithin(workspace, real) ?? real;
}

/** The relative name of `path`, or `undefined` when it lies outside `directory`. */
export function nameWithin(directory: string, path: string): string | undefined {
  const name = relative(directory, path);
  return name === '..' || name.startsWith('../') ? undefined : name || '.';
}

/** Walks name by name as the kernel does, so `..` leaves a link's target. Unlike `realpath`, nothing need exist. */
export async function followLinks(
  path: string,
  cwd: string,
  { mayFollow, onLink }: LinkOptions = {},
): Promise<string> {
  let current = isAbsolute(path) ? '/' : cwd;
  let links = 0;
  const remaining = path.split('/').reverse();
  for (let name = remaining.pop(); name !== undefined; name = remaining.pop()) {
    current = join(current, name);
    const target = mayFollow?.(current) === false ? undefined : await linkTarget(current, cwd);
    if (target === undefined) continue;
    onLink?.(current, target);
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
  return linkAt(path);
}
