import type { Directories } from './moved-home.ts';

/** Every path but those of the two places is under the home. */
export interface Move {
  from: Directories;
  to: Directories;
  files: readonly string[];
  database: string | undefined;
  folders: { from: string; to: string } | undefined;
}

/**
 * A program that takes a `Move` on its input. It runs from its own source text, so it may use no name from outside.
 * Only a whole value is changed: the workspace, or a path in the home. Prose stays as it is, since a model's reasoning
 * may be signed. A path that passes through a link is refused.
 */
export function rewriteHistory(): void {
  const fs = process.getBuiltinModule('node:fs');
  const { dirname } = process.getBuiltinModule('node:path');
  const { from, to, files, database, folders }: Move = JSON.parse(fs.readFileSync(0, 'utf8'));

  const exists = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;

  function direct(path: string): string {
    if (fs.realpathSync(path) !== `${to.home}/${path}`) throw new Error(`${path} passes through a link.`);
    return path;
  }

  function regular(path: string): string {
    if (!fs.lstatSync(direct(path)).isFile()) throw new Error(`${path} is not a file.`);
    return path;
  }

  function restate(value: string): string {
    if (value === from.workspace) return to.workspace;
    return value.startsWith(`${from.home}/`) ? to.home + value.slice(from.home.length) : value;
  }

  function restateJson(json: string): string {
    const swap = (text: string, write: (directories: Directories) => string): string =>
      text.replaceAll(write(from), (found, at) => (text[at - 1] === '\\' ? found : write(to)));
    const moved = swap(json, ({ workspace }) => JSON.stringify(workspace));
    return swap(moved, ({ home }) => JSON.stringify(`${home}/`).slice(0, -1));
  }

  function rewriteFile(path: string): void {
    const text = fs.readFileSync(regular(path), 'utf8');
    const draft = `${dirname(path)}/.${crypto.randomUUID()}`;
    const changed = text === from.workspace ? to.workspace : restateJson(text);
    fs.writeFileSync(draft, changed, { flag: 'wx', mode: 0o600 });
    fs.renameSync(draft, path);
  }

  function rewriteDatabase(path: string): void {
    for (const end of ['', '-wal', '-shm', '-journal']) if (exists(path + end)) regular(path + end);
    const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
    const db = new DatabaseSync(path, { enableForeignKeyConstraints: false });
    db.function('restate', (value) => restate(String(value)));
    const columns = db.prepare(
      "SELECT t.name AS owner, c.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'",
    );
    db.exec('BEGIN');
    for (const row of columns.all()) {
      const [table, column] = [row.owner, row.name].map((name) => `"${String(name).replaceAll('"', '""')}"`);
      const where = `typeof(${column}) = 'text' AND ${column} GLOB '/*' AND ${column} != restate(${column})`;
      db.exec(`UPDATE OR IGNORE ${table} SET ${column} = restate(${column}) WHERE ${where}`);
    }
    db.exec('COMMIT');
    db.close();
  }

  process.chdir(to.home);
  if (folders && folders.from !== folders.to && exists(folders.from)) {
    direct(dirname(folders.to));
    fs.rmSync(folders.to, { recursive: true, force: true });
    fs.renameSync(direct(folders.from), folders.to);
  }
  for (const path of fs.globSync([...files])) rewriteFile(path);
  if (database && exists(database)) rewriteDatabase(database);
}
