// Runs inside Cline, a Bun program, ahead of its own code. Cline has no switch that keeps it from a project's hooks and
// plugins, and it follows the link of a rule or a skill to any file.
/** @import { Opaque } from '../shared/types.ts' */
/** @import { Settings } from './types.ts' */
import { mayQuote } from '../shared/may-quote.mjs';
import { removePreloadedOption } from '../shared/preloaded-option.mjs';
import { readSettings } from '../shared/settings.mjs';
import { wrap } from '../shared/wrap.mjs';

const RULE_OR_SKILL = /\/\.clinerules($|\/)|\/\.(agents|claude|cline)\/(rules|skills|workflows)\//;

/** @type {Settings} */
const { hidden, quotable } = readSettings();

// Bun fixes a built-in module's exports at its first import. So neither this file nor those above may import these.
const path = process.getBuiltinModule('node:path');
const files = /** @type {{ readFile: Opaque<Promise<unknown>> }} */ (
  process.getBuiltinModule('node:fs').promises
);

// Or each command that is a Bun program would run this too.
delete process.env.BUN_OPTIONS;
removePreloadedOption();

// Cline joins each place where it looks from a folder and fixed names. Its tools are given whole paths.
wrap(path, 'join', (join, ...parts) =>
  hidden.includes(parts.slice(1).join('/')) ? '/dev/null.hidden' : join(...parts),
);

wrap(files, 'readFile', async (read, file, ...rest) => {
  if (!RULE_OR_SKILL.test(String(file)) || mayQuote(String(file), quotable)) return read(file, ...rest);
  const message = `${file} is missing, or links to a file that is no rule of the repository.`;
  throw Object.assign(new Error(message), { code: 'ENOENT' });
});
