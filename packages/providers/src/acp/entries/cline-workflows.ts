import { basename } from 'node:path';
import { listProjectFolder, type Project, readWholeFile } from '../../shared/workspace-files.ts';
import { escapeCommand } from '../entry.ts';
import { foldersInProject } from './project-files.ts';

const MAX_BYTES = 256 * 1024;

/** The text of each workflow by its name. Cline expands them in its terminal interface, but not over ACP. */
export async function readWorkflows(
  project: Project,
  folders: readonly string[],
): Promise<Map<string, string>> {
  const workflows = new Map<string, string>();
  for (const folder of (await foldersInProject(project, folders)).reverse()) {
    for (const path of await listProjectFolder(project, folder)) {
      if (!path.endsWith('.md')) continue;
      const file = await readWholeFile(project, path, MAX_BYTES);
      if (file?.path.endsWith('.md')) workflows.set(basename(path, '.md'), file.text);
    }
  }
  return workflows;
}

export function expandWorkflow(prompt: string, workflows: ReadonlyMap<string, string>): string {
  const [call = '', name = ''] = /^\/(\S+?)(?:\.md)?(?=\s|$)/.exec(prompt) ?? [];
  const text = workflows.get(name);
  return escapeCommand(text === undefined ? prompt : text + prompt.slice(call.length));
}
