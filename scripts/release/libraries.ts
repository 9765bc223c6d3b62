import { execFileSync } from 'node:child_process';
import { cpSync, globSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const CHECKOUT = join(import.meta.dirname, '../..');

export interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  exports: Record<string, string>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  [field: string]: unknown;
}

export interface Library {
  /** Its name under packages/. */
  folder: string;
  manifest: Manifest;
}

export function readManifest(directory: string): Manifest {
  return JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
}

export function writeManifest(directory: string, manifest: object): void {
  writeFileSync(join(directory, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Every public package but the root, which is the command. */
export function libraries(): Library[] {
  const packages = join(CHECKOUT, 'packages');
  return globSync('*/package.json', { cwd: packages })
    .map(dirname)
    .sort()
    .map((folder) => ({ folder, manifest: readManifest(join(packages, folder)) }))
    .filter(({ manifest }) => !manifest.private);
}

/** What users import, such as `@harness-runtime/providers/acp`. */
export function entryPoints({ name, exports }: Manifest): string[] {
  return Object.keys(exports).map((subpath) => name + subpath.slice(1));
}

function withVersions(ranges: Record<string, string> | undefined, all: Library[]): object | undefined {
  if (!ranges) return undefined;
  return Object.fromEntries(
    Object.entries(ranges).map(([name, range]) => {
      if (!range.startsWith('workspace:')) return [name, range];
      const library = all.find(({ manifest }) => manifest.name === name);
      if (!library) throw new Error(`${name} is private, so no public package can depend on it.`);
      // Exact, since the libraries share `/internal` entry points, which promise nothing.
      return [name, library.manifest.version];
    }),
  );
}

function publishedManifest(manifest: Manifest, all: Library[]): object {
  const { devDependencies, scripts, publishConfig, ...kept } = manifest;
  const exports = Object.entries(manifest.exports).map(([subpath, source]) => {
    const built = source.replace(/^\.\/src\/(.*)\.ts$/, './dist/$1');
    return [subpath, { types: `${built}.d.ts`, default: `${built}.js` }];
  });
  return {
    ...kept,
    files: ['dist'],
    exports: Object.fromEntries(exports),
    dependencies: withVersions(manifest.dependencies, all),
    peerDependencies: withVersions(manifest.peerDependencies, all),
    publishConfig: { access: 'public' },
  };
}

/** Harnesses load these files as they are written, so no compiler's output takes their place. */
export function copyInjected(directory: string): void {
  const source = join(CHECKOUT, 'packages/providers/src');
  for (const file of globSync('injected/*/*.{mjs,sh}', { cwd: source }))
    cpSync(join(source, file), join(directory, file));
}

/**
 * Lays out each library as it is published, in `<directory>/<folder>`. Nothing is bundled: each class exists once
 * whatever entry point leads to it, and a function that is sent to another process as text keeps its own body.
 */
export function buildLibraries(directory: string): Library[] {
  execFileSync(
    join(CHECKOUT, 'node_modules/.bin/tsc'),
    ['-p', 'tsconfig.build.json', '--outDir', directory],
    {
      cwd: CHECKOUT,
      stdio: ['ignore', 2, 2],
    },
  );
  copyInjected(join(directory, 'providers/src'));
  const all = libraries();
  for (const { folder, manifest } of all) {
    const built = join(directory, folder);
    renameSync(join(built, 'src'), join(built, 'dist'));
    writeManifest(built, publishedManifest(manifest, all));
    cpSync(join(CHECKOUT, 'LICENSE'), join(built, 'LICENSE'));
    cpSync(join(CHECKOUT, 'packages', folder, 'README.md'), join(built, 'README.md'));
  }
  return all;
}
