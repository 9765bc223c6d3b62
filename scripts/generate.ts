// Writes every generated file. With --check it writes nothing, and fails if one is out of date.
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ConfigFileSchema } from '../packages/cli/src/config/schema.ts';
import { jsonSchemaText, PUBLISHED_SCHEMAS } from '../packages/protocol/scripts/json-schemas.ts';
import { openApiYaml } from '../packages/protocol/scripts/openapi.ts';
import { OPENAPI_DOCUMENTS } from '../packages/protocol/scripts/openapi-documents.ts';
import { SPEC_TABLES } from '../packages/protocol/scripts/spec-tables.ts';
import { uhpOpenApiYaml } from '../packages/uhp/scripts/openapi.ts';
import { unprovenHarnesses } from './harness-record.ts';
import { formatTable, harnessTable } from './harness-table.ts';

const BLOCK = /(<!-- generated: (\S+) -->\n)[\s\S]*?(<!-- \/generated -->)/g;

function blockText(name: string): string {
  if (name.startsWith('examples/')) return `\`\`\`ts\n${readFileSync(name, 'utf8')}\`\`\``;
  if (name === 'harness-matrix') return harnessTable();
  if (name === 'format-matrix') return formatTable();
  const text = SPEC_TABLES[name];
  if (text === undefined) throw new Error(`No generated block is called ${name}.`);
  return text;
}

process.chdir(`${import.meta.dirname}/..`);
const wanted = new Map(
  OPENAPI_DOCUMENTS.map((document) => [`openapi/${document.file}`, openApiYaml(document)]),
);
wanted.set('openapi/uhp.yaml', uhpOpenApiYaml());
for (const [name, schema] of Object.entries({ ...PUBLISHED_SCHEMAS, ConfigFile: ConfigFileSchema })) {
  const fileName = name.replace(/(?<!^)[A-Z]/g, '-$&').toLowerCase();
  wanted.set(`openapi/schemas/${fileName}.json`, jsonSchemaText(name, schema));
}
for (const page of globSync(['README.md', 'docs/**/*.md'])) {
  const text = readFileSync(page, 'utf8');
  wanted.set(
    page,
    text.replace(BLOCK, (_, open, name, close) => `${open}${blockText(name)}\n${close}`),
  );
}

const changed = [...wanted].filter(
  ([path, text]) => !existsSync(path) || readFileSync(path, 'utf8') !== text,
);
const leftOver = globSync('openapi/schemas/*').filter((path) => !wanted.has(path));

const unproven = unprovenHarnesses().join(' ');
if (unproven)
  console.error(
    `Some claims or versions have not been shown. Run \`pnpm harness-matrix --missing ${unproven}\`.`,
  );

if (process.argv.includes('--check')) {
  const stale = [...changed.map(([path]) => path), ...leftOver];
  if (stale.length > 0) console.error(`Out of date, so run \`pnpm generate\`:\n  ${stale.join('\n  ')}`);
  process.exitCode = stale.length > 0 || unproven ? 1 : 0;
} else {
  for (const [path, text] of changed) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  for (const path of leftOver) rmSync(path);
}
