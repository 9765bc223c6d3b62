import { writePrivateFile } from '../directories.ts';
import type { Environment } from '../environment.ts';
import { readInside } from '../read-inside.ts';

export interface GitAuthor {
  name?: string | undefined;
  email?: string | undefined;
}

export const DEFAULT_AUTHOR = { name: 'Harness Runtime', email: 'harness@localhost' };

export type GitSetting = readonly [key: string, value: string];

/** Beats the repository's own config, which may ask for a signature that no key in the agent's home can give. */
export const UNSIGNED: Environment = { GIT_CONFIG_PARAMETERS: "'commit.gpgsign=false' 'tag.gpgsign=false'" };

const SETTINGS_FILE = '.gitconfig-host';
const INCLUDE = `[include]\n\tpath = ${SETTINGS_FILE}\n`;
const MAX_CONFIG_BYTES = 1024 * 1024;

export function authorSettings({ name, email }: GitAuthor = {}): GitSetting[] {
  return [
    ['user.name', name ?? DEFAULT_AUTHOR.name],
    ['user.email', email ?? DEFAULT_AUTHOR.email],
  ];
}

/**
 * Makes these the global git settings of a session. They are a file because harnesses filter their commands'
 * variables, and an included one so that the agent's own `git config --global` wins and lasts.
 */
export async function writeGitSettings(home: string, settings: readonly GitSetting[]): Promise<void> {
  const own = (await readInside(home, '.gitconfig', MAX_CONFIG_BYTES))?.text ?? '';
  await Promise.all([
    writePrivateFile(home, SETTINGS_FILE, settings.map(asText).join('')),
    own.includes(SETTINGS_FILE) || writePrivateFile(home, '.gitconfig', INCLUDE + own),
  ]);
}

function asText([key, value]: GitSetting): string {
  const [section, ...middle] = key.split('.');
  const name = middle.pop();
  const subsection = middle.length > 0 ? ` ${quoted(middle.join('.'))}` : '';
  return `[${section}${subsection}]\n\t${name} = ${quoted(value)}\n`;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
