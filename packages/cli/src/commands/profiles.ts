import { stringify } from 'yaml';
import { readProfileFile } from '../config/extensions.ts';
import { allOf, connect, print, type ServerOptions } from '../connect.ts';
import { exactName, printable, table } from '../terminal/text.ts';

export async function list(options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const profiles = (await allOf(client.listProfiles)).flatMap((page) => page.profiles);
  const rows = profiles.map(({ id, providerId, config, name }) =>
    [id, providerId, config.model ?? '-', name ?? '-'].map(exactName),
  );
  print(options, { profiles }, table([['ID', 'PROVIDER', 'MODEL', 'NAME'], ...rows]));
}

export async function show(id: string, options: ServerOptions): Promise<void> {
  const profile = await (await connect(options)).getProfile(id);
  print(options, profile, printable(stringify(profile).trimEnd()));
}

export async function save(id: string, file: string, options: ServerOptions): Promise<void> {
  const request = await readProfileFile(file);
  print(options, await (await connect(options)).saveProfile(id, request), `Saved the profile ${id}.`);
}

export async function remove(id: string, options: ServerOptions): Promise<void> {
  await (await connect(options)).deleteProfile(id);
  print(options, { id, deleted: true }, `Deleted the profile ${id}.`);
}
