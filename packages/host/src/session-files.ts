import { relative, resolve } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { writePrivateFile, writePrivateFolder } from './directories.ts';
import { locate, nameWithin } from './paths.ts';
import { readInside } from './read-inside.ts';

/**
 * How the server reads and writes files for a session. It reads only what the session `owns`.
 * `top` is the root of the repository around the workspace, or else the workspace.
 */
export function sessionFiles(
  { workspace, top, home }: { workspace: string; top: string; home: string },
  owns: (realPath: string) => boolean,
): Pick<SessionHost, 'writeFile' | 'writeFolder' | 'locate' | 'readFile'> {
  const follows = (link: string): boolean => link.startsWith('/proc/') || owns(link);
  return {
    writeFile: (relativePath, content) => writePrivateFile(home, relativePath, content),
    writeFolder: (relativePath, files) => writePrivateFolder(home, relativePath, files),
    locate: (path) => locate(path, workspace, home, follows),
    async readFile(path, maxBytes) {
      const real = resolve(workspace, await locate(path, workspace, home, follows).catch(() => '/'));
      const root = [home, top].find((each) => nameWithin(each, real) !== undefined);
      return root && owns(real) ? readInside(root, relative(root, real), maxBytes) : undefined;
    },
  };
}
