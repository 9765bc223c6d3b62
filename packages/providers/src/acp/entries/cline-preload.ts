import type { SessionHost } from '@harness-runtime/core';
import { TAKE_OPTION } from './preload.ts';
import { mayQuoteSource } from './project-files.ts';

export const PRELOAD_FOLDER = '.cline/preload';

/**
 * Runs inside Cline, a Bun program, ahead of its own code. Cline has no switch that keeps it from a project's hooks
 * and plugins, and it follows the link of a rule or a skill to any file.
 */
const SOURCE = String.raw`
const fs = require('node:fs');
const path = require('node:path');
const { hidden } = require('./settings.json');

// Or each command that is a Bun program would run this too.
delete process.env.BUN_OPTIONS;
${TAKE_OPTION}

// Cline joins each place where it looks from a folder and fixed names. Its tools are given whole paths.
const { join } = path;
path.join = (...parts) => (hidden.includes(parts.slice(1).join('/')) ? '/dev/null.hidden' : join(...parts));

const RULE_OR_SKILL = /\/\.clinerules($|\/)|\/\.(agents|claude|cline)\/(rules|skills|workflows)\//;
const { readFile } = fs.promises;
fs.promises.readFile = async (file, ...rest) => {
  if (!RULE_OR_SKILL.test(file) || mayQuote(String(file))) return readFile(file, ...rest);
  throw Object.assign(new Error(file + ' is missing, or links to a file that is no rule of the repository.'), { code: 'ENOENT' });
};
`;

/** Gives the BUN_OPTIONS that keep Cline from looking in these places of a project. */
export async function writePreload(host: SessionHost, hidden: readonly string[]): Promise<string> {
  const folders = [host.repositoryRoot ?? host.workspace, host.home];
  const folder = await host.writeFolder(PRELOAD_FOLDER, [
    { path: 'index.cjs', content: mayQuoteSource(folders) + SOURCE },
    { path: 'settings.json', content: JSON.stringify({ hidden }) },
  ]);
  // Bun takes quotes only around a whole argument.
  return `"--preload=${folder}/index.cjs"`;
}
