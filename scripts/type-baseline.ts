// Refreshes the baseline of the libraries' public types, unless they broke. With --check it writes nothing.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Document, isScalar, parse, visit } from 'yaml';
import { findBreaks } from './public-types/breaks.ts';
import { describeTypes } from './public-types/describe.ts';
import type { PublicTypes } from './public-types/shape.ts';
import { CHECKOUT, libraries } from './release/libraries.ts';

const BASELINE = 'baseline/types.yaml';
/** Users receive these and pass them on, but never implement them. */
const SEALED = ['Client', 'Runtime', 'RuntimeApi', 'SessionContext', 'TenantRuntime', 'Turn'];

function publicEntries(): Record<string, string> {
  const entries = libraries().flatMap(({ folder, manifest }) =>
    Object.entries(manifest.exports)
      .filter(([subpath]) => !subpath.startsWith('./internal'))
      .map(([subpath, source]) => [
        manifest.name + subpath.slice(1),
        join(CHECKOUT, 'packages', folder, source),
      ]),
  );
  return Object.fromEntries(entries);
}

function textOf(types: PublicTypes): string {
  const document = new Document(types);
  document.commentBefore = ' Written by `pnpm baseline`. The notation is in scripts/public-types/shape.ts.';
  visit(document, {
    Seq(_, node) {
      node.flow = node.items.every(isScalar);
    },
    Map(_, node) {
      node.flow = JSON.stringify(node).length <= 80;
    },
  });
  return document.toString({ lineWidth: 0 });
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const { values } = parseArgs({
  options: { check: { type: 'boolean' }, 'allow-breaking': { type: 'boolean' } },
});
process.chdir(CHECKOUT);
const types = describeTypes(join(CHECKOUT, 'tsconfig.json'), publicEntries());
const committed = existsSync(BASELINE) ? readFileSync(BASELINE, 'utf8') : undefined;
const breaks = committed ? findBreaks(parse(committed), types, SEALED) : [`${BASELINE} is missing`];

if (breaks.length > 0) {
  console.error(`Breaking changes to public types:\n  ${breaks.join('\n  ')}`);
  if (values.check || !values['allow-breaking']) fail('Undo them, or see Compatibility in CONTRIBUTING.md.');
}
if (!values.check) writeFileSync(BASELINE, textOf(types));
else if (committed !== textOf(types))
  fail('The public types changed and nothing broke, so run `pnpm baseline`.');
