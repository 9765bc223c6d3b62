import { type Json, type JsonObject, ProtocolError } from '@harness-runtime/protocol';
import { isObject, parseJsonWithComments } from '../../shared/values.ts';
import { displayPath, type Project, readProjectFile } from '../../shared/workspace-files.ts';

const MAX_BYTES = 1024 * 1024;

/** A project's file of JSON with comments. One that is missing, or that lies outside the project, is empty. */
export async function readProjectSettings(project: Project, path: string): Promise<JsonObject> {
  const file = await readProjectFile(project, path, MAX_BYTES);
  if (!file?.text.trim()) return {};
  try {
    if (file.size > MAX_BYTES) throw new Error('it is over the limit of 1 MiB');
    const settings = parseJsonWithComments(file.text) as Json;
    if (isObject(settings)) return settings;
    throw new Error('it is not a JSON object');
  } catch (cause) {
    const message = `${displayPath(project, path)} in the workspace cannot be read: ${(cause as Error).message}`;
    throw new ProtocolError('PROVIDER_ERROR', message, { cause });
  }
}
