import type { KeyPath, WrittenFile } from '@harness-runtime/formats/internal';
import { DEPLOYMENT_ROUTES, type SaveEnvironmentRequest } from '@harness-runtime/protocol/deployment';
import { z } from 'zod';
import { readYamlFile } from './yaml-file.ts';

const { body } = DEPLOYMENT_ROUTES.saveEnvironment;

/** A key with nothing under it, as when its lines are commented out, is absent. */
export const EnvironmentFileSchema = body.extend({
  env: body.shape.env.nullable(),
  secrets: z.record(body.shape.secrets.unwrap().keyType, z.string()).nullish(),
});

/** Variables alone. An MCP config may also name a file, which here would hand that file to a repository's commands. */
const VARIABLE = /\$\{(\w+)\}|^\$([A-Z_][A-Z\d_]*)$/g;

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
  function fill(name: string, written: string): string {
    const refuse = (problem: string): never => file.refuse([...keys, 'secrets', name], problem);
    if (written.search(VARIABLE) < 0)
      refuse(`must come from a variable, since an agent may read this file. Write \${${name}}`);
    return written.replace(VARIABLE, (_, braced?: string, bare?: string) => {
      const variable = braced ?? bare ?? '';
      const value = Object.hasOwn(variables, variable) ? variables[variable] : undefined;
      // A CI job gives a secret that it lacks as an empty variable.
      const lack = value === undefined ? 'not set' : 'empty';
      return value || refuse(`needs the environment variable ${variable}, which is ${lack}`);
    });
  }
  const filled = Object.entries(secrets ?? {}).map(([name, written]) => [name, fill(name, written)]);
  return { ...rest, ...(env && { env }), ...(secrets && { secrets: Object.fromEntries(filled) }) };
}
