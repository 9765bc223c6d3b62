import { isUtf8 } from 'node:buffer';

/** A path with one character for each byte, since a file name need not be text in any encoding. */
export type RawPath = string;

export function splitRecords(output: Buffer): string[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function joinRecords(records: readonly string[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
}

export function rawOf(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

/** Tells whether a path is one of these, or lies under one of them that ends in a slash. */
export function covers(paths: readonly RawPath[]): (path: RawPath) => boolean {
  const all = new Set(paths);
  return (path) => {
    for (let slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1))
      if (all.has(path.slice(0, slash + 1))) return true;
    return all.has(path);
  };
}

export function onDisk(directory: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(path, 'latin1')]);
}

/** In a name that is not UTF-8, each byte past ASCII is written as `%XX`. */
export function readable(path: RawPath): string {
  if (!/[\x80-\xff]/.test(path)) return path;
  return path.replace(/[^/]+/g, (name) => {
    const bytes = Buffer.from(name, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    return name.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  });
}
