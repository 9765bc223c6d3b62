import { access } from 'node:fs/promises';

/** For `catch`: a path that does not exist gives `undefined`, and any other failure stays one. */
export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

export function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}
