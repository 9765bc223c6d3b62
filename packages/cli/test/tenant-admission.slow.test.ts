import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { openPostgresStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { newUser } from './support.ts';
import { deploy, finish, start } from './tenant-admission-support.ts';

const { sandbox, reason } = await openSandbox();

test("in a cluster, it is the worker's sandbox and grants that admit a tenant", async ({ skip }) => {
  skip(withoutPostgres !== undefined, withoutPostgres);
  skip(!sandbox, `no sandbox: ${reason}`);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const url = await postgres.createDatabase();
  const blobs = { directory: join((await newUser()).root, 'blobs') };
  const config = { tenants: { grants: { acme: { logins: ['reader'] } } } };
  const node = async (options) =>
    deploy(await newUser(), config, { blobs, store: await openPostgresStore({ url }), ...options });
  const api = await node({ role: 'api' });
  // A submit is refused until the API node has heard of a worker.
  const run = async (caller) => finish(caller, await vi.waitFor(() => start(caller, 'reader'), 40_000));
  const [acme, rival] = [api.forTenant('acme'), api.forTenant('rival')];
  const refusal = (setting) => ({ error: { code: 'PROVIDER_UNAVAILABLE', details: { setting } } });
  const signedIn = { finalOutput: expect.stringContaining('of-the-operator') };

  const unconfined = await node({});
  expect(await run(acme)).toMatchObject(refusal('sandbox.mode'));
  expect(await run(api)).toMatchObject(signedIn);
  await expect(start(api.forTenant('default'), 'reader')).rejects.toMatchObject({ code: 'FORBIDDEN' });

  await node({ sandbox });
  await unconfined.close();
  expect(await run(acme)).toMatchObject(signedIn);
  expect(await run(rival)).toMatchObject(refusal('tenants.grants.rival.logins'));
});
