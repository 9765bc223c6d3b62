import { pathToFileURL } from 'node:url';
import type { SessionHost } from '@harness-runtime/core';
import { TOOL_SHORTENED } from '../tool-names.ts';

/** A preload takes this option away, so a build that runs no preload refuses to start. */
export const PRELOADED_OPTION = '--needs-the-tested-npm-release';
/** Source for a preload. */
export const TAKE_OPTION = `process.argv = process.argv.filter((argument) => argument !== '${PRELOADED_OPTION}');`;

/** The source of a function, for a plugin to call once the modules that are patched late must have loaded. */
export const REQUIRE_PATCHES = "process[Symbol.for('harness-runtime.requirePatches')]";

export interface Patch {
  /** Text that only the module to patch holds. */
  marker: string;
  /** Joins the end of that module, and so sees its names as well as those of `HELPERS`. */
  source: string;
  /** The harness may run without it, since no guard depends on it. */
  isOptional?: true;
}

/** Has a harness report the whole name of each MCP tool that it renames for the model. */
export function wholeToolNames(renamer: string, takes: 'whole name' | 'server and tool'): Patch {
  const wholeName = takes === 'whole name' ? 'given[0]' : "['mcp', ...given].join('__')";
  return {
    marker: `function ${renamer}(`,
    source: `
${renamer} = wrap(${renamer}, (rename, ...given) => {
  const [name, wholeName] = [rename(...given), ${wholeName}];
  if (name !== wholeName) notify('${TOOL_SHORTENED}', { name, wholeName });
  return name;
});
`,
  };
}

const HELPERS = String.raw`
const notify = (method, params) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', method, params }) + '\n');
const wrap = (original, replacement) => function (...given) {
  return replacement.call(this, original.bind(this), ...given);
};
`;

/**
 * Writes a file under the home that has Node patch a harness as it loads, and gives the NODE_OPTIONS that run it.
 * The harness's files are not changed, and its commands get `nodeOptions` alone. It exits if it begins to read its
 * input while a patch that it needs has found no place.
 */
export async function preloadOptions(
  host: SessionHost,
  path: string,
  patches: readonly Patch[],
  nodeOptions = '',
): Promise<string> {
  const preload = `
import { writeSync } from 'node:fs';
import module from 'node:module';

if (!module.registerHooks) throw new Error('This harness needs Node 22.15 or later.');
let waiting = ${JSON.stringify(patches)};
module.registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    const due = waiting.filter(({ marker }) => loaded.format === 'module' && loaded.source.includes(marker));
    if (due.length === 0) return loaded;
    waiting = waiting.filter((patch) => !due.includes(patch));
    if (waiting.every(({ isOptional }) => isOptional)) process.env.NODE_OPTIONS = ${JSON.stringify(nodeOptions)};
    const added = due.map(({ source }) => '{' + ${JSON.stringify(HELPERS)} + source + '}');
    return { ...loaded, source: loaded.source + '\\n' + added.join('') };
  },
});
${REQUIRE_PATCHES} = () => {
  const missed = waiting.find(({ isOptional }) => !isOptional);
  if (!missed) return;
  writeSync(2, 'A guard found no place in this version (' + missed.marker + '). "harness install" gives the tested one.');
  process.exit(1);
};
process.stdin.once('resume', ${REQUIRE_PATCHES});
${TAKE_OPTION}
`;
  return `${nodeOptions} --import="${pathToFileURL(await host.writeFile(path, preload)).href}"`;
}
