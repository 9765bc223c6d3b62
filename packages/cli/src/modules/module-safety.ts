import { realpath } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import type { ConfigSource } from '../config/read-file.ts';
import { pathFrom } from '../config/yaml-file.ts';
import type { FoundModule } from './find-module.ts';

/** A module runs outside the sandbox, so whoever can change one can leave the sandbox. */
export async function keepFromRoots(
  { location, file, packageDirectory }: FoundModule,
  source: ConfigSource,
  refuse: (problem: string) => never,
): Promise<void> {
  for (const written of source.content.workspaces?.roots ?? []) {
    const root = pathFrom(source.path, written.replace(/\{tenant\}\/*$/, ''));
    // The search for a package begins in the config file's directory.
    const exposed = await liesIn(root, [location, file, dirname(source.path)]);
    if (exposed)
      refuse(
        `is not loaded, because agents can write to ${exposed}, which is under workspaces.roots. Keep this file and the module outside the roots`,
      );
    if (packageDirectory && (await liesIn(packageDirectory, [root])))
      refuse(
        `is not loaded, because every agent can read its package, and that holds the root ${root}. Give the package a directory of its own`,
      );
  }
}

/** The first of the paths that is in the directory, as written or with links followed. */
async function liesIn(directory: string, paths: string[]): Promise<string | undefined> {
  const bases = [directory, await realOf(directory)];
  const forms = [...paths, ...(await Promise.all(paths.map(realOf)))];
  return forms.find((path) => bases.some((base) => !/^\.\.(\/|$)/.test(relative(base, path))));
}

/** No refusal, since a provider's author works in its directory. */
export async function warnOfModulesIn(
  workspace: string,
  providers: { module?: FoundModule }[],
): Promise<void> {
  const exposed = await liesIn(
    workspace,
    providers.flatMap(({ module }) => (module ? [module.location, module.file] : [])),
  );
  if (!exposed) return;
  console.error(
    `WARNING: the provider module ${exposed} lies in the workspace. An agent can change it, and the next command would run that code with no sandbox. Install it elsewhere.`,
  );
}

function realOf(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}
