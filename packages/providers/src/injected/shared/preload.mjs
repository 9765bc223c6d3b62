// Node runs this ahead of a harness. It patches the harness's modules as they load, and changes none of its files.
/** @import { Patch, PreloadSettings } from './types.ts' */
import { writeSync } from 'node:fs';
import module from 'node:module';
import { removePreloadedOption } from './preloaded-option.mjs';
import { readSettings } from './settings.mjs';

/** @type {PreloadSettings} */
const settings = readSettings();
/** @type {Patch<object>[]} */
let waiting = (await import(`../${settings.harness}/patches.mjs`)).patchesFor(settings);
/** @type {Map<string, Patch<object>[]>} */
const dueByUrl = new Map();

/** Only a module's own code can reach its top-level names, so this is added to the end of each patched one. */
const EXPOSE_SCOPE =
  'globalThis.harnessRuntime.applyPatches(import.meta.url, (...$given) => eval($given[0]));';

/**
 * @param {string} url
 * @param {(code: string, value?: unknown) => unknown} evaluate
 */
function applyPatches(url, evaluate) {
  const scope = new Proxy(
    {},
    {
      get: (_, name) => evaluate(String(name)),
      set(_, name, value) {
        evaluate(`${String(name)} = $given[1]`, value);
        return true;
      },
    },
  );
  const due = dueByUrl.get(url);
  if (!due) throw new Error(`The patches of ${url} were lost.`);
  for (const patch of due) patch.apply(scope);
}

/** Exits if a patch that is needed has found no place. */
function requirePatches() {
  const missed = waiting.find(({ isOptional }) => !isOptional);
  if (!missed) return;
  writeSync(
    2,
    `A guard found no place in this version (${missed.marker}). "harness install" gives the tested one.`,
  );
  process.exit(1);
}

if (!module.registerHooks) throw new Error('This harness needs Node 22.15 or later.');
module.registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    if (loaded.format !== 'module') return loaded;
    const source = /** @type {string | Buffer} */ (loaded.source);
    const due = waiting.filter(({ marker }) => source.includes(marker));
    if (due.length === 0) return loaded;
    dueByUrl.set(url, due);
    waiting = waiting.filter((patch) => !due.includes(patch));
    if (waiting.every(({ isOptional }) => isOptional)) process.env.NODE_OPTIONS = settings.nodeOptions;
    return { ...loaded, source: `${source}\n;${EXPOSE_SCOPE}` };
  },
});
Object.assign(globalThis, { harnessRuntime: { applyPatches, requirePatches } });
process.stdin.once('resume', requirePatches);
removePreloadedOption();
