import { join, resolve } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import {
  displayPath,
  listProjectFolder,
  type Project,
  projectFolders,
} from '../../shared/workspace-files.ts';

export const PROJECT_PLUGINS = '.agents/plugins';

/** YAML takes a key of up to 1,024 characters. */
const MAX_KEY_BYTES = 1000;
const UNPRINTABLE = /[\p{C}\u2028\u2029\uFFFD]/u;

/** The path of each of the project's plugins. Throws if Goose could find one that its config cannot turn off. */
export async function findPlugins(project: Project): Promise<string[]> {
  const { workspace, repositoryRoot = workspace } = project;
  const plugins: string[][] = [];
  for (const folder of projectFolders(project).map((parent) => join(parent, PROJECT_PLUGINS))) {
    // Outside the project, Goose may see other files than the server does.
    const real = resolve(workspace, await project.locate(folder));
    if (!real.startsWith(`${repositoryRoot}/`) || real.split('/').includes('.git'))
      throw refusal(`${displayPath(project, folder)} leads out of the project's files`);
    const paths = await listProjectFolder(project, folder);
    // Goose passes over the whole of a config that it cannot parse.
    if (
      paths.some((path) => UNPRINTABLE.test(path) || Buffer.byteLength(JSON.stringify(path)) > MAX_KEY_BYTES)
    )
      throw refusal(`a path in ${displayPath(project, folder)} is too long or has an unprintable character`);
    plugins.push(paths);
  }
  return plugins.flat();
}

/** Goose loads plugins as its session opens and never again, so the first turn looks for any that came meanwhile. */
export function refuseNewPlugins(project: Project, disabled: readonly string[]): () => Promise<void> {
  let looked: Promise<void> | undefined;
  async function look(): Promise<void> {
    const known = new Set(disabled);
    const added = (await findPlugins(project)).find((path) => !known.has(path));
    if (added)
      throw refusal(`${displayPath(project, added)} appeared while it started`, 'Send the task again.');
  }
  return () => (looked ??= look());
}

function refusal(
  cause: string,
  remedy = 'If you trust this workspace, set config.trustWorkspace, or pass --trust-workspace.',
): ProtocolError {
  const message = `Goose was not given the task, because the workspace's plugins could not be turned off: ${cause}. ${remedy}`;
  return new ProtocolError('PROVIDER_ERROR', message);
}
