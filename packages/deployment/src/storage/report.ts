import type { Store } from '@harness-runtime/core';
import { MAX_PAGE_SIZE } from '@harness-runtime/core/internal';
import { ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES, type StorageReport } from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';
import { type TenantLimit, totalOf } from './limit.ts';

export async function reportStorage(
  { storage: counts }: Store,
  limit: TenantLimit,
  { caller, query }: Call,
): Promise<StorageReport> {
  const asked = validateRequest(DEPLOYMENT_ROUTES.getStorage.query, query).tenant;
  if (!caller.admin && asked !== undefined && asked !== caller.tenant)
    throw new ProtocolError(
      'FORBIDDEN',
      "Only an admin may read another tenant's storage. Leave out tenant.",
    );
  if (!counts)
    throw new ProtocolError(
      'CAPABILITY_UNSUPPORTED',
      "This server's store does not count storage, and so limits none. Use SQLite or PostgreSQL.",
    );
  const tenant = caller.admin ? asked : caller.tenant;
  const uses =
    tenant === undefined ? await counts.largest(MAX_PAGE_SIZE) : [{ tenant, ...(await counts.of(tenant)) }];
  const tenants = uses.map(async (use) => {
    const limitBytes = await limit.limitOf(use.tenant);
    return {
      tenant: use.tenant,
      usedBytes: totalOf(use),
      ...(limitBytes !== undefined && { limitBytes }),
      recordBytes: use.records,
      fileBytes: use.files,
      uploadBytes: use.uploads,
    };
  });
  return { tenants: await Promise.all(tenants) };
}
