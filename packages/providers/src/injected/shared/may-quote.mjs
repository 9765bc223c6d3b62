/** Markdown, and files such as `.cursorrules`. Any other file may be a secret that the policy guards. */
export const INSTRUCTION_FILE = /\.(md|mdc|mdx|markdown)$|\/(README|\.\w*rules|\.goosehints)$/i;

/**
 * Whether a harness may read a file unasked: with its links followed, it lies in one of these folders, and is the file
 * that was named or one of instructions.
 * @param {string} path
 * @param {readonly string[]} folders
 */
export function mayQuote(path, folders) {
  const { existsSync, realpathSync } = process.getBuiltinModule('node:fs');
  const real = existsSync(path) ? realpathSync(path) : '';
  const isInside = !real.includes('/.git/') && folders.some((folder) => real.startsWith(`${folder}/`));
  return isInside && (real.split('/').at(-1) === path.split('/').at(-1) || INSTRUCTION_FILE.test(real));
}
