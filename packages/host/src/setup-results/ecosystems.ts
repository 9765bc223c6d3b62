// What the package managers call their files.
import type { RawPath } from '../snapshots/raw-paths.ts';
import { type Item, parentOf } from './format.ts';

/** Matches a path that ends in one of these names, where `*` stands for any part of a name. */
function named(...lines: string[]): RegExp {
  const names = lines.flatMap((line) => line.split(' '));
  return new RegExp(`/(${names.join('|').replaceAll('.', '\\.').replaceAll('*', '[^/]*')})$`);
}

const LOCK_FILE = named(
  '*.lock *.lockb *.lockfile *.locked *-lock.json *-lock.yaml *-lock.yml *.lock.json *.lock.hcl npm-shrinkwrap.json',
  'requirements*.txt *requirements.txt requirements/*.txt constraints*.txt pylock*.toml',
  'go.sum go.work.sum Package.resolved Cartfile.resolved Manifest.toml cabal.project.freeze',
  'pom.xml *.versions.toml Directory.Packages.props',
);

/** These decide what is installed too, though they pin nothing. */
const INSTALL_INPUT = named(
  'package.json pnpm-workspace.yaml .pnpmfile.* .npmrc .yarnrc* bunfig.toml deno.json* bower.json *.prisma',
  'pyproject.toml setup.py setup.cfg Pipfile requirements*.in uv.toml pixi.toml environment.yml environment.yaml',
  'Cargo.toml go.mod go.work Gemfile *.gemspec composer.json mix.exs Podfile Package.swift pubspec.yaml',
  '*.gradle *.gradle.kts gradle.properties build.sbt *.csproj *.fsproj packages.config',
  '.nvmrc .*-version .tool-versions mise.toml rust-toolchain*',
  '*.patch *.whl *.tgz *.tar.gz *.gem',
);

const DEPENDENCY_FOLDER = named(
  'node_modules bower_components .pnpm-store .yarn/cache __pypackages__ vendor vendor/bundle deps Pods',
);
const DOWNLOADS_IN_HOME = new Set(
  [
    '.local/share/pnpm/store .bun/install/cache .cache/node/corepack',
    '.cache/pypoetry/cache .cache/ms-playwright .cache/puppeteer .cache/Cypress',
    '.cargo/registry .cargo/git go/pkg/mod .m2/repository .gradle/caches/modules-2 .gradle/wrapper .nuget/packages',
  ].flatMap((line) => line.split(' ').map((path) => `home/${path}`)),
);
const PYTHON_MARK = named('pyvenv.cfg conda-meta');
/** Tools keep what they built from the project among the dependencies, as in `node_modules/.cache`. */
const BUILT_FROM_PROJECT =
  /\/node_modules\/(\.(?!(bin|pnpm.*|package-lock\.json|modules\.yaml|yarn-.*|store|bun|deno|prisma)$)[^/]*|[^/]*\.tsbuildinfo)$|^home\/\.m2\/.*-SNAPSHOT$/;
/** Poetry and Pipenv find these by a hash of the workspace's path. */
const NAMED_AFTER_WORKSPACE = /^home\/(\.cache\/pypoetry|\.local\/share)\/virtualenvs\/[^/]+\/pyvenv\.cfg$/;

export const isLockFile = (path: RawPath): boolean => LOCK_FILE.test(path);
export const isInstallInput = (path: RawPath): boolean => INSTALL_INPUT.test(path);
export const isNamedAfterWorkspace = (path: RawPath): boolean => NAMED_AFTER_WORKSPACE.test(path);

/** The files that commands name as in `pip install -r deps.txt`. */
export function requirementsNamedBy(commands: readonly string[]): string[] {
  const found = commands
    .join('\n')
    .matchAll(/\binstall\b.*?\s(?:-r|--requirement)[\s=]*["']?(?:\.\/)?([^\s"';&|]+)/g);
  return [...found].map(([, path]) => `/${path}`);
}

/** Whether this is the record of a Python package that was copied from a folder, which no lock file keeps up to date. */
export function isCopyOfSource(path: RawPath, content: Buffer): boolean {
  if (!path.endsWith('.dist-info/direct_url.json')) return false;
  return content.includes('"dir_info"') && !/"editable":\s*true/.test(content.toString('latin1'));
}

/** Whether this lock file has a folder installed as a copy, which changes while the lock file stays the same. */
export function asksForCopyOfSource(path: RawPath, content: Buffer): boolean {
  if (/\/(package-lock|npm-shrinkwrap)\.json$/.test(path))
    return /"resolved":\s*"file:(?![^"]{0,999}\.(tgz|tar\.gz)")/.test(content.toString('latin1'));
  if (/\/(yarn\.lock|pnpm-lock\.yaml|bun\.lock)$/.test(path))
    return /[@ "']file:(?!\S{0,999}\.(tgz|tar\.gz))\S/.test(content.toString('latin1'));
  return false;
}

/**
 * Marks what a package manager installed. All else may be built from the project, and nothing short of building it again
 * tells whether it is stale. `copiedSource` has the paths for which `isCopyOfSource` holds.
 */
export function markDependencies(items: readonly Item[], copiedSource: readonly RawPath[]): void {
  const pythons = new Set(
    items.filter(({ path }) => PYTHON_MARK.test(path)).map(({ path }) => parentOf(path)),
  );
  const [marked, unmarked] = [new Set<RawPath>(), new Set<RawPath>()];
  const beginsThem = ({ path, kind }: Item): boolean =>
    kind === 'folder' &&
    (path.startsWith('home/')
      ? DOWNLOADS_IN_HOME.has(path)
      : !unmarked.has(parentOf(path)) && (DEPENDENCY_FOLDER.test(path) || pythons.has(path))) &&
    !copiedSource.some((each) => each.startsWith(`${path}/`));
  for (const item of items) {
    const isMarked = marked.has(parentOf(item.path)) ? !BUILT_FROM_PROJECT.test(item.path) : beginsThem(item);
    if (isMarked) item.isDependency = true;
    if (item.kind === 'folder') (isMarked ? marked : unmarked).add(item.path);
  }
}
