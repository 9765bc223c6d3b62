import { stringify } from 'yaml';
import { readEnvironmentFile } from '../config/environment-file.ts';
import { allOf, connect, print, type ServerOptions } from '../connect.ts';
import { exactName, oneLine, printable, table } from '../terminal/text.ts';

export async function list(options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const environments = (await allOf(client.listEnvironments)).flatMap((page) => page.environments);
  const rows = environments.map(({ id, secretNames, setup }) =>
    [id, secretNames.join(',') || '-', oneLine(setup.join('; ')) || '-'].map(exactName),
  );
  print(options, { environments }, table([['ID', 'SECRETS', 'SETUP'], ...rows], { fit: true }));
}

export async function show(id: string, options: ServerOptions): Promise<void> {
  const environment = await (await connect(options)).getEnvironment(id);
  print(options, environment, printable(stringify(environment).trimEnd()));
}

export async function save(id: string, file: string, options: ServerOptions): Promise<void> {
  const request = await readEnvironmentFile(file);
  print(options, await (await connect(options)).saveEnvironment(id, request), `Saved the environment ${id}.`);
}

export async function remove(id: string, options: ServerOptions): Promise<void> {
  await (await connect(options)).deleteEnvironment(id);
  print(options, { id, deleted: true }, `Deleted the environment ${id}.`);
}
