import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import type { Caller } from '@harness-runtime/core';
import { IdSchema, ProtocolError } from '@harness-runtime/protocol';
import { grantOf, OPERATOR_TENANT } from '../access/grants.ts';
import { isWithin } from '../disk.ts';
import type { DeploymentOptions } from '../options.ts';
import { openInside } from './open-inside.ts';

export interface Boundaries {
  dataDir: string;
  roots: readonly string[];
  grants?: DeploymentOptions['grants'];
}

const MAX_GIT_FILE_BYTES = 8192;
const OWN_FOLDER = /\/\{tenant\}\/?$/;

/**
 * An admin, or the server itself, has every root whole. A tenant has its own folder of each root that ends in
 * `{tenant}`, and what was granted to it. The other roots belong to the operator's tenant.
 */
export function boundariesFor({ dataDir, roots, grants }: Boundaries, caller?: Caller): Boundaries {
  if (!caller || caller.admin) return { dataDir, roots: roots.map((root) => root.replace(OWN_FOLDER, '/')) };
  const { tenant } = caller;
  const own = (root: string): string[] => {
    if (!OWN_FOLDER.test(root)) return tenant === OPERATOR_TENANT ? [root] : [];
    return IdSchema.safeParse(tenant).success ? [join(root.replace(OWN_FOLDER, '/'), tenant)] : [];
  };
  return { dataDir, roots: [...roots.flatMap(own), ...(grantOf(grants, tenant).roots ?? [])] };
}

/** What keeps blobs and provider modules from agents looks at the roots alone, so no grant may reach past them. */
export function checkGrantedRoots(boundaries: Boundaries): void {
  const { roots } = boundariesFor(boundaries);
  for (const [tenant, grant] of Object.entries(boundaries.grants ?? {})) {
    const stray = grant.roots?.find((path) => !roots.some((root) => isWithin(resolve(root), resolve(path))));
    if (stray === undefined) continue;
    throw new TypeError(
      `${stray} is granted to the tenant ${tenant}, but is not under workspaces.roots. Add it there too.`,
    );
  }
}

/** Gives the real path of a directory that callers may use. A refusal does not tell what exists outside the roots. */
export async function admitDirectory(path: string, { dataDir, roots }: Boundaries): Promise<string> {
  const shown = JSON.stringify(path);
  if (!isAbsolute(path))
    throw new ProtocolError('VALIDATION_ERROR', `${shown} is relative. Give an absolute path on the server.`);
  const real = await realDirectory(path);
  await requireUnderRoots(path, { dataDir, roots }, real);
  if (!real)
    throw new ProtocolError('VALIDATION_ERROR', `${shown} is not a directory. Create it, or choose another.`);
  const data = await nearestDirectory(resolve(dataDir));
  const dataExists = (await realDirectory(dataDir)) !== undefined;
  if (isWithin(real, data) || (dataExists && isWithin(data, real))) {
    throw new ProtocolError(
      'FORBIDDEN',
      `${shown} holds the server's data directory or lies inside it. Choose another directory, or move --data-dir.`,
    );
  }
  return real;
}

export async function requireUnderRoots(path: string, { roots }: Boundaries, real?: string): Promise<void> {
  const realRoots = await Promise.all(
    roots.map(async (root) => (await realDirectory(root)) ?? resolve(root)),
  );
  const judged = real ?? (await nearestDirectory(resolve(path)));
  if (!realRoots.some((root) => isWithin(root, judged))) {
    throw new ProtocolError(
      'FORBIDDEN',
      `${JSON.stringify(path)}, with its links followed, is not under those workspaces.roots that you may use. The operator can add its directory there, and grant it to a tenant in tenants.grants.`,
    );
  }
}

/**
 * A `.git` that is a link, or a file as in a linked work tree, leads to the repository that a clone really reads. This
 * gives a clear refusal and no guarantee: git has further ways to be led elsewhere, which only a sandbox closes.
 */
export async function admitRepository(path: string, boundaries: Boundaries): Promise<string> {
  const real = await admitDirectory(path, boundaries);
  const dotGit = join(real, '.git');
  if (await stat(dotGit).catch(() => undefined))
    await admitDirectory(resolve(real, (await namedInGitFile(real)) ?? dotGit), boundaries);
  return real;
}

/** A refusal quotes this, so it is never read through a link that leads out. */
async function namedInGitFile(repository: string): Promise<string | undefined> {
  const file = await openInside(repository, '.git');
  if (!file) return undefined;
  const { buffer, bytesRead } = await file.handle
    .read(Buffer.alloc(MAX_GIT_FILE_BYTES))
    .finally(() => file.handle.close());
  return buffer
    .toString('utf8', 0, bytesRead)
    .replace(/^gitdir: /, '')
    .trim();
}

/** The real paths of the roots that exist outside the data directory. */
export async function usableRoots({ dataDir, roots }: Boundaries): Promise<string[]> {
  const [data, ...real] = await Promise.all([dataDir, ...roots].map(realDirectory));
  return real.filter((root) => root !== undefined).filter((root) => !data || !isWithin(data, root));
}

function realDirectory(path: string): Promise<string | undefined> {
  // The trailing slash makes a plain file fail too.
  return realpath(`${path}/`).catch(() => undefined);
}

async function nearestDirectory(path: string): Promise<string> {
  return (await realDirectory(path)) ?? nearestDirectory(resolve(path, '..'));
}
