import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import type { FoundModule } from './find-module.ts';

/** The first of the paths that is in the directory, as written or with links followed. */
export async function liesIn(directory: string, paths: string[]): Promise<string | undefined> {
  const bases = [directory, await realOf(directory)];
  const forms = [...paths, ...(await Promise.all(paths.map(realOf)))];
  return forms.find((path) => bases.some((base) => !/^\.\.(\/|$)/.test(relative(base, path))));
}

/** A module runs outside the sandbox, so whoever can change one can leave the sandbox. */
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
