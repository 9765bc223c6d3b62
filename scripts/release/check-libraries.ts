import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, entryPoints, libraries, writeManifest } from './libraries.ts';
import { run } from './shell.ts';

const IN_BROWSERS = ['protocol', 'sdk'];

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: false,
  noEmit: true,
  target: 'es2023',
};

function importing(entries: string[]): string {
  return entries.map((entry, index) => `export * as entry${index} from '${entry}';\n`).join('');
}

async function compile(project: string, name: string, files: string[], options: object): Promise<void> {
  writeFileSync(join(project, name), JSON.stringify({ compilerOptions: { ...STRICT, ...options }, files }));
  await run(project, join(CHECKOUT, 'node_modules/.bin/tsc'), '-p', name);
}

/** Installs the tarballs in a new project, which imports each entry point and compiles each README's example. */
export async function checkLibraries(project: string, tarballs: string[]): Promise<void> {
  mkdirSync(project);
  writeManifest(project, { type: 'module' });
  // Not hoisted, so that a library cannot lean on what only another one declares.
  const flags = ['--install-strategy=shallow', '--prefer-offline', '--no-audit', '--no-fund'];
  await run(project, 'npm', 'install', ...flags, '@types/node@22', ...tarballs);

  const all = libraries();
  const write = (name: string, text: string): string => {
    writeFileSync(join(project, name), text);
    return name;
  };
  const withPublicApi = all.filter(({ manifest }) =>
    Object.keys(manifest.exports).some((subpath) => !subpath.startsWith('./internal')),
  );
  const examples = withPublicApi.map(({ folder }) => {
    const readme = readFileSync(join(project, 'node_modules/@harness-runtime', folder, 'README.md'), 'utf8');
    const example = /```ts\n(.*?)```/s.exec(readme)?.[1];
    if (!example) throw new Error(`packages/${folder}/README.md has no example.`);
    return write(`readme-${folder}.ts`, example);
  });
  const everything = write('everything.ts', importing(all.flatMap(({ manifest }) => entryPoints(manifest))));
  const portable = all.filter(({ folder }) => IN_BROWSERS.includes(folder));
  const browser = write('browser.ts', importing(portable.flatMap(({ manifest }) => entryPoints(manifest))));
  cpSync(join(import.meta.dirname, 'consumer.js'), join(project, 'consumer.js'));

  await run(project, process.execPath, everything);
  await run(project, process.execPath, 'consumer.js');
  await compile(project, 'node.json', [everything, ...examples], { module: 'nodenext', types: ['node'] });
  await compile(project, 'browser.json', [browser], { module: 'preserve', types: [] });
}
