import { basename, resolve } from 'node:path';

export interface VariableSources {
  /** The absolute path of the workspace. Absent when a server makes it. */
  workspace?: string | undefined;
  env: Readonly<Record<string, string | undefined>>;
  home: string;
  readText(path: string): string;
  /** Gives the variables of a `.env` file. */
  readEnvFile(path: string): object;
  /** The folder of the config file. */
  folder: string;
}

/** `${name}` as most tools write it, OpenCode's `{env:NAME}` and `{file:path}`, and a bare `$NAME`. */
const REFERENCE = /\$\{([^{}]+)\}|\{(env:\w+|file:[^{}]+)\}|\$(\w+)/g;
/** Gemini CLI and Qwen Code fill in a bare `$NAME` anywhere in their own settings, if it is set. */
const FOLDERS_WITH_BARE_NAMES = ['.gemini', '.qwen'];
/** In any other file only a whole last word counts, so that a `$` in a password stays. */
const BARE_REFERENCE = /(?<=^| )\$([A-Z_][A-Z\d_]*)$/;

/** Fills in the variables of one value, and a leading `~/`. `refuse` gets a phrase whose subject is the value. */
export function fillVariables(
  text: string,
  sources: VariableSources,
  refuse: (problem: string) => never,
): string {
  const takesBareNames = FOLDERS_WITH_BARE_NAMES.includes(basename(sources.folder));
  return inHome(text, sources.home).replace(
    REFERENCE,
    (whole, braced?: string, plain?: string, bare?: string) => {
      if (bare === undefined) return valueFor(braced ?? plain ?? '', sources, refuse);
      return takesBareNames && Object.hasOwn(sources.env, bare) ? (sources.env[bare] ?? whole) : whole;
    },
  );
}

function inHome(path: string, home: string): string {
  return path.replace(/^~(?=\/)/, () => home);
}

/** For the values of `env` and `headers`, where no shell would read a `$NAME` later. */
export function withBraces(text: string): string {
  return text.replace(BARE_REFERENCE, (_, name) => `\${${name}}`);
}

function valueFor(
  reference: string,
  { workspace, env, folder, home, readText }: VariableSources,
  refuse: (problem: string) => never,
): string {
  // A server starts in the workspace, so "." names it wherever it is.
  if (/^(workspaceFolder|workspaceRoot|cwd|CLAUDE_PROJECT_DIR)$/.test(reference)) return workspace ?? '.';
  if (reference === 'workspaceFolderBasename' && workspace) return basename(workspace);
  if (reference === 'userHome') return home;
  if (reference === 'pathSeparator' || reference === '/') return '/';
  if (reference.startsWith('file:')) {
    try {
      const path = resolve(folder, inHome(reference.slice('file:'.length), home));
      return readText(path).trim();
    } catch (error) {
      return refuse(`names a file that cannot be read: ${(error as Error).message}`);
    }
  }

  // VS Code would prompt for an input. Here it comes from a variable, so that a script can give it too.
  const input = /^input:(.+)/.exec(reference)?.[1]?.toUpperCase().replace(/\W/g, '_');
  const [, name = input, fallback] = /^(?:env:)?(\w+)(?::-(.*))?$/.exec(reference) ?? [];
  if (name === undefined)
    return refuse(`holds \${${reference}}, which cannot be filled in here. Write the value itself`);
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  return value || (fallback ?? value ?? refuse(`needs the environment variable ${name}, which is not set`));
}
