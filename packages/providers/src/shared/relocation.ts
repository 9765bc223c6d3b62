import type { SessionHost } from '@harness-runtime/core';
import { followMove, type Place } from './moved-home.ts';

const TIME_LIMIT_MS = 60_000;

/** Where a harness's history names the workspace or the home. Every path is under the home. */
export interface Relocation {
  /** Globs of JSON or JSON Lines files, or of files that hold only the workspace's path. */
  files?: readonly string[];
  /** A SQLite database. */
  database?: string;
  /** The folder that it names after a workspace. */
  folder?(workspace: string): string;
}

/**
 * Only a whole value is changed: the workspace, or a path in the home. Prose stays as it is, since a model's
 * reasoning may be signed. A path that passes through a link is refused.
 */
const SOURCE = String.raw`
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const { dirname } = require('node:path');
const { from, to, files, database, folders } = JSON.parse(fs.readFileSync(0, 'utf8'));
process.chdir(to.home);

const exists = (path) => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
function direct(path) {
  if (fs.realpathSync(path) !== to.home + '/' + path) throw new Error(path + ' passes through a link.');
  return path;
}
function regular(path) {
  if (!fs.lstatSync(direct(path)).isFile()) throw new Error(path + ' is not a file.');
  return path;
}
function restate(value) {
  if (value === from.workspace) return to.workspace;
  return value.startsWith(from.home + '/') ? to.home + value.slice(from.home.length) : value;
}
function restateJson(text) {
  const [before, after] = [from, to].map(({ workspace, home }) => [
    JSON.stringify(workspace),
    JSON.stringify(home + '/').slice(0, -1),
  ]);
  const swap = (given, index) =>
    given.replaceAll(before[index], (found, at) => (given[at - 1] === '\\' ? found : after[index]));
  return swap(swap(text, 0), 1);
}

if (folders && folders[0] !== folders[1] && exists(folders[0])) {
  direct(dirname(folders[1]));
  fs.rmSync(folders[1], { recursive: true, force: true });
  fs.renameSync(direct(folders[0]), folders[1]);
}
for (const path of fs.globSync(files)) {
  const text = fs.readFileSync(regular(path), 'utf8');
  const draft = dirname(path) + '/.' + randomUUID();
  const changed = text === from.workspace ? to.workspace : restateJson(text);
  fs.writeFileSync(draft, changed, { flag: 'wx', mode: 0o600 });
  fs.renameSync(draft, path);
}
if (database && exists(database)) {
  ['', '-wal', '-shm', '-journal'].map((end) => database + end).filter(exists).forEach(regular);
  const db = new (require('node:sqlite').DatabaseSync)(database, { enableForeignKeyConstraints: false });
  db.function('restate', restate);
  const columns = db.prepare(
    "SELECT t.name AS owner, c.name FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'",
  );
  db.exec('BEGIN');
  for (const row of columns.all()) {
    const [table, column] = [row.owner, row.name].map((name) => '"' + name.replaceAll('"', '""') + '"');
    const where = "typeof(#) = 'text' AND # GLOB '/*' AND # != restate(#)".replaceAll('#', () => column);
    db.exec('UPDATE OR IGNORE ' + table + ' SET ' + column + ' = restate(' + column + ') WHERE ' + where);
  }
  db.exec('COMMIT');
  db.close();
}
`;

/** Makes a harness's history fit the place that its conversation is now in. It answers as `followMove` does. */
export function relocate(host: SessionHost, relocation: Relocation): Promise<boolean | undefined> {
  return followMove(host, (from) => rewrite(host, from, relocation));
}

/** An agent wrote these files, so they are opened by a process that is confined as the agent is. */
async function rewrite(host: SessionHost, from: Place, relocation: Relocation): Promise<void> {
  const { files = [], database, folder } = relocation;
  if (files.length === 0 && !database && !folder) return;
  const { workspace, home } = host;
  const folders = folder && [folder(from.workspace), folder(workspace)];
  const child = await host.spawn({ command: process.execPath, args: ['--no-warnings', '-e', SOURCE] });
  const timer = setTimeout(() => void child.kill(), TIME_LIMIT_MS);
  child.write(JSON.stringify({ from, to: { workspace, home }, files, database, folders }));
  child.endInput();
  const { exitCode, stderrTail } = await child.exited;
  clearTimeout(timer);
  if (exitCode !== 0) throw new Error(`The history could not be moved: ${stderrTail}`);
}
