import { pathToFileURL } from 'node:url';
import type { SessionHost } from '@harness-runtime/core';

export interface Patch {
  /** Text that only the module to patch holds. */
  marker: string;
  /** Joins the end of that module, and so sees its names as well as those of `HELPERS`. */
  source: string;
  /** The harness exits with this message if it begins to read its input and the module has not been seen. */
  ifMissing?: string;
}

const HELPERS = String.raw`
const notify = (method, params) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', method, params }) + '\n');
const wrap = (original, replacement) => function (...given) {
  return replacement.call(this, original.bind(this), ...given);
};
`;

/**
 * Writes a file under the home that has Node patch a harness as it loads, and gives the NODE_OPTIONS that run it.
 * The harness's files are not changed, and its commands get `nodeOptions` alone.
 */
export async function preloadOptions(
  host: SessionHost,
  path: string,
  patches: readonly Patch[],
  nodeOptions = '',
): Promise<string> {
  const preload = `
import module from 'node:module';

if (!module.registerHooks) throw new Error('This harness needs Node 22.15 or later.');
let waiting = ${JSON.stringify(patches)};
module.registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    const due = waiting.filter(({ marker }) => loaded.format === 'module' && loaded.source.includes(marker));
    if (due.length === 0) return loaded;
    waiting = waiting.filter((patch) => !due.includes(patch));
    if (waiting.length === 0) process.env.NODE_OPTIONS = ${JSON.stringify(nodeOptions)};
    const added = due.map(({ source }) => '{' + ${JSON.stringify(HELPERS)} + source + '}');
    return { ...loaded, source: loaded.source + '\\n' + added.join('') };
  },
});
const fail = process.stderr.write.bind(process.stderr);
if (waiting.some(({ ifMissing }) => ifMissing)) {
  process.stdin.once('resume', () => {
    const missed = waiting.find(({ ifMissing }) => ifMissing);
    if (missed) fail(missed.ifMissing, () => process.exit(1));
  });
}
`;
  return `${nodeOptions} --import="${pathToFileURL(await host.writeFile(path, preload)).href}"`;
}
