import { allOf, connect, print, type ServerOptions } from '../connect.ts';
import { UsageError } from '../exit.ts';
import { exactName, table } from '../terminal/text.ts';

interface CreateOptions extends ServerOptions {
  tenant?: string;
  admin?: boolean;
}

/** Standard output holds the secret alone, so that a script can capture it. */
export async function create(name: string, { tenant, admin, ...options }: CreateOptions): Promise<void> {
  if (tenant === undefined && !admin)
    throw new UsageError('Say whose key it is with --tenant <name>, or make an admin key with --admin.');
  const key = await (await connect(options)).createKey({ name, tenant, admin });
  print(options, key, exactName(key.secret));
  if (!options.json)
    console.error(`Made ${key.id} for the tenant ${key.tenant}. Keep its secret now: it is not shown again.`);
}

export async function list(options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const keys = (await allOf(client.listKeys)).flatMap((page) => page.keys);
  const rows = keys.map(({ id, tenant, admin, revokedAt, name }) =>
    [id, tenant, admin ? 'admin' : 'tenant', revokedAt ? 'revoked' : 'active', name].map(exactName),
  );
  print(options, { keys }, table([['ID', 'TENANT', 'ROLE', 'STATE', 'NAME'], ...rows]));
}

export async function revoke(id: string, options: ServerOptions): Promise<void> {
  await (await connect(options)).revokeKey(id);
  print(options, { id, revoked: true }, `Revoked the key ${id}.`);
}
