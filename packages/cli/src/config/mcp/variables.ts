import { homedir } from 'node:os';
import { basename } from 'node:path';

export interface VariableSources {
  /** The absolute path of the workspace. Absent when a server makes it. */
  workspace?: string | undefined;
  env: Record<string, string | undefined>;
}

/** `${name}` as most tools write it, and OpenCode's `{env:NAME}`. */
const REFERENCE = /\$\{([^{}]+)\}|\{(env:\w+)\}/g;
/** Gemini's `$NAME`. Only a whole last word counts, so that a `$` in a password stays. */
const BARE_REFERENCE = /(?<=^| )\$([A-Z_][A-Z\d_]*)$/;

/** Fills in the variables of one value, and a leading `~/`. `refuse` gets a phrase whose subject is the value. */
export function fillVariables(
  text: string,
  sources: VariableSources,
  refuse: (problem: string) => never,
): string {
  return text
    .replace(/^~(?=\/)/, homedir)
    .replace(REFERENCE, (_, braced?: string, plain?: string) =>
      valueFor(braced ?? plain ?? '', sources, refuse),
    );
}

/** For the values of `env` and `headers`, where no shell would read a `$NAME` later. */
export function withBraces(text: string): string {
  return text.replace(BARE_REFERENCE, (_, name) => `\${${name}}`);
}

function valueFor(
  reference: string,
  { workspace, env }: VariableSources,
  refuse: (problem: string) => never,
): string {
  // A server starts in the workspace, so "." names it wherever it is.
  if (/^(workspaceFolder|workspaceRoot|cwd|CLAUDE_PROJECT_DIR)$/.test(reference)) return workspace ?? '.';
  if (reference === 'workspaceFolderBasename' && workspace) return basename(workspace);
  if (reference === 'userHome') return homedir();
  if (reference === 'pathSeparator' || reference === '/') return '/';

  // VS Code would prompt for an input. Here it comes from a variable, so that a script can give it too.
  const input = /^input:(.+)/.exec(reference)?.[1]?.toUpperCase().replace(/\W/g, '_');
  const [, name = input, fallback] = /^(?:env:)?(\w+)(?::-(.*))?$/.exec(reference) ?? [];
  if (name === undefined)
    return refuse(`holds \${${reference}}, which cannot be filled in here. Write the value itself`);
  return (
    env[name] || (fallback ?? env[name] ?? refuse(`needs the environment variable ${name}, which is not set`))
  );
}
