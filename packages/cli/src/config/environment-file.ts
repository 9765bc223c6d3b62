import { dirname } from 'node:path';
import { fillVariables, withBraces } from '@harness-runtime/formats/internal';
import { DEPLOYMENT_ROUTES, type SaveEnvironmentRequest } from '@harness-runtime/protocol/deployment';
import { localSources } from './mcp-file.ts';
import { readYamlFile } from './yaml-file.ts';

const { body } = DEPLOYMENT_ROUTES.saveEnvironment;

/** A key with nothing under it, as when its lines are commented out, is absent. */
const EnvironmentFileSchema = body.extend({
  env: body.shape.env.nullable(),
  secrets: body.shape.secrets.nullable(),
});

/** Fills in the secrets alone. The shell that runs a command reads the variables in it. */
export async function readEnvironmentFile(
  path: string,
  variables: NodeJS.ProcessEnv = process.env,
): Promise<SaveEnvironmentRequest> {
  const file = await readYamlFile(path, 'environment file', EnvironmentFileSchema);
  const { env, secrets, ...rest } = file.content;
  const sources = { ...localSources(), env: variables, folder: dirname(file.path) };
  const filled = Object.entries(secrets ?? {}).map(([name, written]) => {
    const refuse = (problem: string): never => file.refuse(['secrets', name], problem);
    const value = fillVariables(withBraces(written), sources, refuse);
    if (value === written)
      refuse(`must come from a variable, since an agent may read this file. Write \${${name}}`);
    return [name, value];
  });
  return { ...rest, ...(env && { env }), ...(secrets && { secrets: Object.fromEntries(filled) }) };
}
