import { delimiter, join, resolve } from 'node:path';
import { ensurePrivateDirectory, writePrivateFile } from '../directories.ts';
import type { Environment } from '../environment.ts';
import { readText } from '../look-ups.ts';
import { unlessMissing } from '../missing.ts';
import { linkTools, programFolders, TOOLS_FOLDER } from './tools.ts';

/** In a conversation's directory. */
export const PROVISION_FILE = 'provision.json';

/** What an environment gives to every process of a conversation. */
export interface Provision {
  /** `PATH` ends in `$PATH`. */
  variables: Record<string, string>;
  /** The folders that setup left in its home. */
  tools: string[];
}

/** A provision as one session has it. */
export interface Provided {
  /** The real path of the folder with the tools. */
  tools: string;
  /** What goes before the rest of PATH. */
  path: string;
  /** The caller chose these values, so they are added last, and have no say in which program starts or what a sandbox shows. */
  addTo(env: Environment, own: Environment | undefined): Environment;
}

export async function writeProvision(directory: string, provision: Provision): Promise<void> {
  await writePrivateFile(await ensurePrivateDirectory(directory), PROVISION_FILE, JSON.stringify(provision));
}

/** Gives nothing for a conversation that has no environment. */
export async function provide(
  directory: string,
  { workspace, home }: { workspace: string; home: string },
): Promise<Provided | undefined> {
  const text = await readText(join(directory, PROVISION_FILE)).catch(unlessMissing);
  if (text === undefined) return undefined;
  const provision: Provision = JSON.parse(text);
  const { PATH: written = '', ...variables } = provision.variables;
  const tools = await ensurePrivateDirectory(join(directory, TOOLS_FOLDER));
  await linkTools(tools, provision.tools, home);
  const added = written
    .split(delimiter)
    .slice(0, -1)
    .map((folder) =>
      resolve(
        workspace,
        folder.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => tools),
      ),
    );
  const path = [...added, ...(await programFolders(tools))].join(delimiter);
  return {
    tools,
    path,
    addTo: (env, own) => ({ ...env, ...variables, ...own, PATH: [path, env.PATH].join(delimiter) }),
  };
}
