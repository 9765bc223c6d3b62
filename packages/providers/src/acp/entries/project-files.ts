import { join, relative } from 'node:path';
import {
  listProjectFolder,
  type Project,
  projectFolders,
  readProjectFile,
} from '../../shared/workspace-files.ts';
import { escapeCommand } from '../entry.ts';

const COMMAND_FILE = /\.(md|toml)$/;
const MAX_COMMAND_DEPTH = 2;

/** The project without the files that a harness reads by itself, so that the provider does not quote them again. */
export function withoutFiles(project: Project, isLeftOut: (realPath: string) => boolean): Project {
  return {
    ...project,
    readFile: async (path, maxBytes) => (isLeftOut(path) ? undefined : project.readFile(path, maxBytes)),
  };
}

export function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Those of these folders that have something in them, from the workspace up to the repository's root. */
export async function foldersInProject(project: Project, names: readonly string[]): Promise<string[]> {
  const paths = projectFolders(project)
    .reverse()
    .flatMap((parent) => names.map((name) => join(parent, name)));
  const contents = await Promise.all(paths.map((path) => listProjectFolder(project, path)));
  return paths.filter((_, index) => contents[index]?.length);
}

/** The names of the slash commands in a folder. The file `git/push.md` is the command `git:push`. */
export async function commandsIn(project: Project, top: string, folder = top): Promise<string[]> {
  const names = (await listProjectFolder(project, folder)).map(async (path) => {
    const steps = relative(top, path).split('/');
    if (!COMMAND_FILE.test(path))
      return steps.length > MAX_COMMAND_DEPTH ? [] : commandsIn(project, top, path);
    return (await readProjectFile(project, path, 1)) ? [steps.join(':').replace(COMMAND_FILE, '')] : [];
  });
  return (await Promise.all(names)).flat();
}

/** Lets a prompt call these commands. The harness's own stay text, since some change its model or stop it asking. */
export function escapeAllBut(commands: readonly string[]): (prompt: string) => string {
  return (prompt) => (commands.includes(/^\/(\S+)/.exec(prompt)?.[1] ?? '') ? prompt : escapeCommand(prompt));
}
