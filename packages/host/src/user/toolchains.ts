import { glob, open, readdir, realpath, stat } from 'node:fs/promises';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { type Environment, isExecutable } from '../environment.ts';
import { exists } from '../missing.ts';
import { nameWithin } from '../paths.ts';
import { interpretersOf, showInstall, showPath, trace } from '../sandbox/installs.ts';
import type { View } from '../sandbox/view.ts';
import { INSTALL_VARIABLE, MANAGERS, TOOL_VARIABLES, VERSION_FILES } from './managers.ts';
import { hasUrlWithSecret } from './tool-settings.ts';

/** A folder with one of these is a toolchain and nothing else: of Python, conda, Go, Java and Flutter. */
const MARKERS = ['pyvenv.cfg', 'conda-meta', 'pkg/tool', 'lib/jvm.cfg', 'bin/cache/dart-sdk'];

/** What programs need beside their `bin`. Any other folder may be a project, with its secrets. */
const LIBRARIES = ['lib', 'lib64', 'libexec', 'include', 'share', 'boot', 'conf/logging', 'opt', 'Cellar'];

/** What programs need in a folder that is itself on PATH, as those of Zig and pnpm are. */
const NEIGHBOURS = ['lib', '.tools', 'global', 'nodejs'];

/**
 * Where an install keeps tokens: in the settings of package managers, and in the scripts that set variables when an
 * environment is activated. The environments that conda and pyenv keep inside an install have the same.
 */
const SECRETS = [
  ...['etc/npmrc', '.npmrc', 'pip.conf', 'uv.toml', '.condarc', 'condarc', '.condarc.d', 'condarc.d', '.env'],
  ...['conda-meta/state', 'etc/conda/{activate,deactivate,env_vars}.d', 'bin/{pre,post}{,de}activate'],
].flatMap((pattern) => [pattern, `envs/*/${pattern}`]);

/** Windows, as WSL shows it. Its thousands of files are slow to read, and its programs run outside any sandbox. */
const WINDOWS_DRIVE = /^\/mnt\/[a-z]\//;

/** The variables that the user's toolchains need, and the names of those that are withheld for a secret in them. */
export async function toolVariables(
  home: string,
  env: Environment,
): Promise<{ env: Environment; withheld: string[] }> {
  const given: Record<string, string> = {};
  const withheld: string[] = [];
  for (const [name, value] of Object.entries(env)) {
    if (!value || ![INSTALL_VARIABLE, ...TOOL_VARIABLES].some((pattern) => pattern.test(name))) continue;
    if (hasUrlWithSecret(value)) withheld.push(name);
    else given[name] = value;
  }
  for (const { variable, folder } of MANAGERS) {
    const root = env[variable] || (folder && join(home, folder));
    if (root && isAbsolute(root) && (await exists(root))) given[variable] = root;
  }
  // The programs of `pip install --user` look for their packages under HOME unless they are told.
  const local = join(home, '.local');
  if (env.PATH?.split(delimiter).includes(join(local, 'bin')) && (await exists(join(local, 'lib'))))
    given.PYTHONUSERBASE ??= local;
  return { env: given, withheld };
}

/**
 * Shows the programs that PATH names, with what they need to run, and nothing else of the folders around them.
 * `home` is the user's real one. Gives the folders on PATH that stay hidden, whole or in part.
 */
export async function showToolchains(
  view: View,
  { home, workspace, env }: { home: string; workspace: string; env: Environment },
): Promise<string[]> {
  /** The home and the folders in which every program keeps its data. */
  const isShared = (folder: string): boolean =>
    ['.local/share', '.config', '.cache'].some((name) => nameWithin(folder, join(home, name)) !== undefined);
  const seen = new Set<string>();

  async function showWhole(folder: string): Promise<void> {
    const real = await realpath(folder).catch(() => '/');
    if (isShared(real)) return;
    const wasShown = view.shows(real);
    if ((await showPath(view, folder)) && !wasShown) await maskSecrets(real);
  }

  async function maskSecrets(folder: string): Promise<void> {
    for await (const name of glob(SECRETS, { cwd: folder })) {
      const path = join(folder, name);
      // A link is left alone, since its target is judged by itself.
      if (view.accessTo(path) === 'read' && (await realpath(path).catch(() => undefined)) === path)
        view.set(path, (await stat(path)).isDirectory() ? 'masked' : 'masked-file');
    }
  }

  /** `folder` is a real path that holds programs. */
  async function showAround(folder: string): Promise<void> {
    if (seen.has(folder)) return;
    seen.add(folder);
    const isBin = /^s?bin$/.test(basename(folder));
    const root = isBin ? dirname(folder) : folder;
    if (root === join(home, '.local')) return showWhole(join(root, 'lib'));
    if (isShared(root)) return;
    if ((await Promise.all(MARKERS.map((name) => exists(join(root, name))))).includes(true))
      return showWhole(root);
    for (const name of isBin ? LIBRARIES : NEIGHBOURS) await showWhole(join(root, name));
  }

  /** Gives false if the path leads to something that stays hidden. */
  async function showProgram(path: string): Promise<boolean> {
    const real = await realpath(path).catch(() => undefined);
    if (!real) return true;
    if (view.shows(real)) return (await trace(view, path)) !== undefined;
    if (view.isMasked(real) || basename(path).startsWith('.') || !(await isProgram(real))) return false;
    if (!(await trace(view, path))) return false;
    await showAround(dirname(real));
    for (const interpreter of await interpretersOf(real, env.PATH)) {
      const file = await realpath(interpreter).catch(() => undefined);
      if (file && !view.shows(file)) await showAround(dirname(file));
    }
    await showInstall(view, { command: path }, env.PATH);
    return true;
  }

  /** Gives false if some of the folder stays hidden. */
  async function showFolder(folder: string): Promise<boolean> {
    const real = await realpath(folder).catch(() => undefined);
    if (!real || view.accessTo(real) === 'write') return true;
    if (WINDOWS_DRIVE.test(real) || view.isMasked(real) || !(await trace(view, folder)))
      return view.shows(real);
    const entries = await readdir(real, { withFileTypes: true }).catch(() => []);
    if (!view.shows(real)) await showAround(real);
    if (view.shows(real)) {
      const links = entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(real, name));
      const targets = await Promise.all(links.map((link) => realpath(link).catch(() => real)));
      for (const link of links.filter((_, at) => !view.shows(targets[at] ?? real))) await showProgram(link);
      return true;
    }
    const shown: boolean[] = [];
    for (const { name } of entries) shown.push(await showProgram(join(real, name)));
    if (shown.includes(false) || isShared(real)) return false;
    view.show(real);
    return true;
  }

  for (const { variable, parts } of MANAGERS) {
    const root = env[variable];
    if (root) for await (const part of glob([...parts], { cwd: root })) await showWhole(join(root, part));
  }
  for (const [name, folder] of Object.entries(env))
    if (INSTALL_VARIABLE.test(name) && folder && isAbsolute(folder)) await showWhole(folder);
  for (let folder = dirname(workspace); folder !== '/'; folder = dirname(folder)) {
    for (const path of VERSION_FILES.map((name) => join(folder, name)))
      if ((await realpath(path).catch(() => undefined)) === path) await showPath(view, path);
  }
  const hidden: string[] = [];
  for (const folder of new Set(env.PATH?.split(delimiter).filter(isAbsolute)))
    if (!(await showFolder(folder))) hidden.push(folder);
  return hidden;
}

/** A file's mode does not tell, since a key that was copied from another file system is often executable. */
async function isProgram(path: string): Promise<boolean> {
  const file = (await isExecutable(path)) && (await open(path).catch(() => undefined));
  if (!file) return false;
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  const start = buffer.toString('latin1');
  return start.startsWith('#!') || start === '\x7fELF';
}
