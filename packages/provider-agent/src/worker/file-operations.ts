import type { Dirent } from 'node:fs';

export interface FileOperations {
  /** Null when there is no such file. `exact` is false when the text does not encode back to the same bytes. */
  read(input: { path: string; maxBytes: number }): { text: string; exact: boolean } | null;
  write(input: { path: string; text: string }): null;
  remove(input: { path: string }): null;
  list(input: { path: string; maxLength: number }): Found;
  /** The files under `path` that match `glob`, or with `pattern` their matching lines. */
  search(input: Search): Found;
}

interface Search {
  path: string;
  glob?: string | undefined;
  pattern?: string | undefined;
  ignoreCase?: boolean | undefined;
  maxLength: number;
}

export interface Found {
  lines: string[];
  complete: boolean;
}

/** Runs in the worker: see `serve`. */
export function fileOperations(): FileOperations {
  const fs = process.getBuiltinModule('node:fs');
  const paths = process.getBuiltinModule('node:path');
  const { O_RDONLY, O_WRONLY, O_CREAT, O_NONBLOCK } = fs.constants;
  const SKIPPED = ['.git', 'node_modules'];
  const MAX_SEARCHED_BYTES = 4 * 2 ** 20;
  const MAX_LINE_LENGTH = 300;
  const SEARCH_MS = 20_000;

  /** It never waits on a FIFO or reads a device. */
  function withFile<Result>(path: string, flags: number, use: (fd: number, size: number) => Result): Result {
    const fd = fs.openSync(path, flags | O_NONBLOCK);
    try {
      const info = fs.fstatSync(fd);
      if (!info.isFile()) throw new Error(`${path} is not a regular file.`);
      return use(fd, info.size);
    } finally {
      fs.closeSync(fd);
    }
  }

  function readText(path: string, maxBytes: number): { text: string; exact: boolean } {
    return withFile(path, O_RDONLY, (fd, size) => {
      if (size > maxBytes) throw new Error(`${path} has ${size} bytes, over the limit of ${maxBytes}.`);
      const bytes = fs.readFileSync(fd);
      if (bytes.includes(0)) throw new Error(`${path} is not a text file.`);
      return { text: bytes.toString(), exact: process.getBuiltinModule('node:buffer').isUtf8(bytes) };
    });
  }

  function entriesOf(folder: string): Dirent[] {
    return fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  function orNothing<Value>(attempt: () => Value): Value | undefined {
    try {
      return attempt();
    } catch {
      return undefined;
    }
  }

  /** It follows no link, so it stays under the folder that the policy judged. */
  function* filesIn(folder: string): Generator<string> {
    for (const entry of orNothing(() => entriesOf(folder)) ?? []) {
      const path = paths.join(folder, entry.name);
      if (entry.isFile()) yield path;
      else if (entry.isDirectory() && !SKIPPED.includes(entry.name)) yield* filesIn(path);
    }
  }

  function* matches({ path, glob, pattern, ignoreCase }: Search): Generator<string> {
    const expression = pattern === undefined ? undefined : new RegExp(pattern, ignoreCase ? 'i' : '');
    const isFolder = fs.statSync(path).isDirectory();
    for (const file of isFolder ? filesIn(path) : [path]) {
      const name = isFolder && glob?.includes('/') ? paths.relative(path, file) : paths.basename(file);
      if (glob && !paths.matchesGlob(name, glob.replace(/^\.\//, ''))) continue;
      if (!expression) {
        yield file;
        continue;
      }
      const text = (): string => readText(file, MAX_SEARCHED_BYTES).text;
      const lines = (isFolder ? orNothing(text) : text())?.split('\n') ?? [];
      for (const [index, line] of lines.entries()) {
        if (!expression.test(line)) continue;
        const mark = line.length > MAX_LINE_LENGTH ? ' [The line is cut here.]' : '';
        yield `${file}:${index + 1}:${line.slice(0, MAX_LINE_LENGTH)}${mark}`;
      }
    }
  }

  function take(all: Iterable<string>, maxLength: number): Found {
    const lines: string[] = [];
    let length = 0;
    for (const line of all) {
      length += line.length + 1;
      if (length > maxLength) return { lines, complete: false };
      lines.push(line);
    }
    return { lines, complete: true };
  }

  return {
    read: ({ path, maxBytes }) => (fs.existsSync(path) ? readText(path, maxBytes) : null),
    write({ path, text }) {
      fs.mkdirSync(paths.dirname(path), { recursive: true });
      return withFile(path, O_WRONLY | O_CREAT, (fd) => {
        fs.ftruncateSync(fd);
        fs.writeFileSync(fd, text);
        return null;
      });
    },
    remove({ path }) {
      fs.unlinkSync(path);
      return null;
    },
    list: ({ path, maxLength }) =>
      take(
        entriesOf(path).map((entry) => entry.name + (entry.isDirectory() ? '/' : '')),
        maxLength,
      ),
    search(input) {
      const search = (): Found => take(matches(input), input.maxLength);
      // Only a script's time limit can stop a regular expression that backtracks without end.
      return process
        .getBuiltinModule('node:vm')
        .runInNewContext('search()', { search }, { timeout: SEARCH_MS });
    },
  };
}
