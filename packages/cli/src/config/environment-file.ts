import { dirname } from 'node:path';
import { fillVariables, type KeyPath, type WrittenFile, withBraces } from '@harness-runtime/formats/internal';
import { DEPLOYMENT_ROUTES, type SaveEnvironmentRequest } from '@harness-runtime/protocol/deployment';
import type { z } from 'zod';
import { localSources } from './mcp-file.ts';
import { readYamlFile } from './yaml-file.ts';

const { body } = DEPLOYMENT_ROUTES.saveEnvironment;

/** A key with nothing under it, as when its lines are commented out, is absent. */
export const EnvironmentFileSchema = body.extend({
  env: body.shape.env.nullable(),
  secrets: body.shape.secrets.nullable(),
});

export async function readEnvironmentFile(
  path: string,
  variables: NodeJS.ProcessEnv = process.env,
): Promise<SaveEnvironmentRequest> {
  const file = await readYamlFile(path, 'environment file', EnvironmentFileSchema);
  return environmentIn(file, [], file.content, variables);
}

/** The one that is written at these keys. Fills in the secrets alone: the shell reads the variables in a command. */
export function environmentIn(
  file: WrittenFile<unknown>,
  keys: KeyPath,
  { env, secrets, ...rest }: z.infer<typeof EnvironmentFileSchema>,
  variables: NodeJS.ProcessEnv = process.env,
): SaveEnvironmentRequest {
  const sources = { ...localSources(), env: variables, folder: dirname(file.path) };
  const filled = Object.entries(secrets ?? {}).map(([name, written]) => {
    const refuse = (problem: string): never => file.refuse([...keys, 'secrets', name], problem);
    const value = fillVariables(withBraces(written), sources, refuse);
    if (value === written)
      refuse(`must come from a variable, since an agent may read this file. Write \${${name}}`);
    return [name, value];
  });
  return { ...rest, ...(env && { env }), ...(secrets && { secrets: Object.fromEntries(filled) }) };
}
