import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

/** The packages that each package's source may import. Imports point one way: protocol, core, adapters, cli. */
const MAY_IMPORT: Record<string, readonly string[] | 'any'> = {
  protocol: [],
  util: ['protocol'],
  formats: ['protocol'],
  policy: ['protocol'],
  translation: ['protocol', 'formats'],
  core: ['protocol', 'formats', 'policy'],
  sdk: ['protocol'],
  server: ['protocol', 'core'],
  host: ['protocol', 'core', 'server'],
  'store-sql': ['protocol', 'core'],
  'provider-mock': ['protocol', 'core'],
  'provider-agent': ['protocol', 'formats', 'policy', 'translation', 'core', 'host', 'providers'],
  providers: ['protocol', 'formats', 'core', 'host', 'sdk', 'scripted-model'],
  conformance: ['protocol', 'core', 'server', 'sdk'],
  deployment: ['protocol', 'formats', 'translation', 'core', 'host', 'server'],
  uhp: ['protocol', 'formats', 'core', 'server', 'deployment'],
  'scripted-model': ['translation'],
  console: ['protocol', 'sdk'],
  cli: 'any',
};

/** Where a package is limited to some of Node's modules: three run in browsers, and the core and what it builds on do no I/O. */
const NODE_MODULES: Record<string, readonly string[]> = {
  protocol: [],
  sdk: [],
  console: [],
  util: ['node:crypto', 'node:path', 'node:timers/promises', 'node:worker_threads'],
  formats: ['node:crypto', 'node:path', 'node:util', 'node:vm', 'node:worker_threads'],
  policy: ['node:path', 'node:vm'],
  translation: ['node:crypto', 'node:querystring'],
  core: ['node:crypto', 'node:timers/promises'],
};

const SPECIFIER = /(?:^(?:import|export|\})[^'\n]*\bfrom |^import |\bimport\()'([^']+)'/gm;

/** Every import in the packages under `root` that breaks a rule, as a line for a person to read. */
export function findBadImports(root: string): string[] {
  return globSync('packages/*/src/**/*.{ts,tsx}', { cwd: root }).flatMap((file) => {
    const name = file.split('/')[1] as string;
    const { dependencies = {} } = JSON.parse(
      readFileSync(join(root, 'packages', name, 'package.json'), 'utf8'),
    );
    return [...readFileSync(join(root, file), 'utf8').matchAll(SPECIFIER)].flatMap(([, specifier = '']) => {
      const fault = faultOf(name, file, specifier, Object.keys(dependencies));
      return fault ? [`${file} imports ${specifier}: ${fault}`] : [];
    });
  });
}

function faultOf(name: string, file: string, specifier: string, dependencies: string[]): string | undefined {
  const allowed = MAY_IMPORT[name];
  if (!allowed) return 'its package has no row in scripts/import-rules.ts';
  if (specifier.startsWith('.')) {
    const leaves = relative(join('packages', name), join(dirname(file), specifier)).startsWith('..');
    // The root package is the bundled CLI, so its manifest is the CLI's own.
    const isRootManifest = name === 'cli' && join(dirname(file), specifier) === 'package.json';
    return leaves && !isRootManifest ? 'a relative import must stay inside its package' : undefined;
  }
  if (specifier.startsWith('node:')) {
    return (NODE_MODULES[name]?.includes(specifier) ?? true) ? undefined : `${name} may not use that module`;
  }
  const [dependency = '', sibling] =
    /^(?:@harness-runtime\/([^/]+)|@[^/]+\/[^/]+|[^/]+)/.exec(specifier) ?? [];
  // Whatever runs on Node may use the helpers.
  const isHelper = sibling === 'util' && NODE_MODULES[name]?.length !== 0;
  if (sibling && !isHelper && allowed !== 'any' && !allowed.includes(sibling))
    return `${name} may not depend on ${sibling}`;
  return dependencies.includes(dependency) ? undefined : 'it is not among the dependencies of the package';
}
