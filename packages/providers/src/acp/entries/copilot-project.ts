import { constants, lstat, readFile, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';

const MAX_SETTINGS_BYTES = 1024 * 1024;

/** Copilot loads these only in a folder that it trusts. */
export const PROJECT_CODE = ['.claude/commands', '.github/mcp.json', '.mcp.json'];
export const PROJECT_AGENTS = ['.claude/agents', '.github/agents'];

const HOOKS_FOLDER = '.github/hooks';
/** Over ACP it runs the hooks and plugins of these in any folder. */
const SETTINGS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
];
// A key can also be spelled with escapes.
const NAMES_CODE = /hooks"|plugins"|\\u00[4-7]/i;
const TURNS_HOOKS_OFF = /"disableAllHooks"(?!\s*:\s*false)|"disabledHooks"|\\u00[4-7]/i;
/** Over ACP it follows their links anywhere, and ignores `--no-custom-instructions`. */
export const NOTES = [
  'AGENTS.md',
  'CLAUDE.md',
  'GEMINI.md',
  '.claude/CLAUDE.md',
  '.github/copilot-instructions.md',
];

/** Throws where the project has something that Copilot must not obey, and cannot be made to leave out. */
export async function refuseUnsafeProject(workspace: string, isTrusted: boolean): Promise<void> {
  const folders = await foldersToRoot(workspace);
  const inEach = (names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => join(folder, name)));
  for (const path of inEach(SETTINGS)) {
    if (isTrusted && (await mayHold(path, TURNS_HOOKS_OFF))) {
      const remedy = 'Make it a plain file with no disableAllHooks and no disabledHooks.';
      throw refusal(`let ${path} turn off the hook that asks the policy`, remedy);
    }
    if (!isTrusted && (await mayHold(path, NAMES_CODE))) throw refusal(`run the hooks or plugins of ${path}`);
  }
  if (isTrusted) return;
  for (const path of inEach([HOOKS_FOLDER]))
    if (await exists(path)) throw refusal(`run the hooks of ${path}`);
  for (const path of inEach(NOTES)) {
    const real = await realpath(path).catch(() => path);
    if (!real.startsWith(`${folders.at(-1)}/`))
      throw refusal(`follow the link ${path} out of the repository`);
  }
}

function refusal(
  deed: string,
  remedy = 'If you trust this workspace, set config.trustWorkspace, or pass --trust-workspace.',
): ProtocolError {
  return new ProtocolError(
    'PROVIDER_ERROR',
    `GitHub Copilot CLI was not given the task, because it would ${deed}. ${remedy}`,
  );
}

/** From the workspace to its repository's root. With no sandbox, Copilot finds a root that the host does not name. */
export async function foldersToRoot(workspace: string): Promise<string[]> {
  const folders = [];
  for (let folder = workspace; folder !== dirname(folder); folder = dirname(folder)) {
    folders.push(folder);
    const git = await lstat(join(folder, '.git')).catch(() => undefined);
    if (git && (!git.isDirectory() || (await exists(join(folder, '.git/HEAD'))))) return folders;
  }
  return [workspace];
}

/** Only a yes or no comes of the text, and neither a link nor a FIFO is read. */
async function mayHold(path: string, words: RegExp): Promise<boolean> {
  const info = await lstat(path).catch(() => undefined);
  if (!info) return false;
  if (!info.isFile() || info.size > MAX_SETTINGS_BYTES) return true;
  const flag = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;
  const text = await readFile(path, { encoding: 'utf8', flag }).catch(() => undefined);
  return text === undefined || words.test(text);
}

function exists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false);
}
