import { registerSuite, storeSuite } from '@harness-runtime/conformance';
import { afterAll, describe, test } from 'vitest';
import { openPostgresStore } from '../src/index.ts';
import { startPostgres, withoutPostgres } from './postgres-server.ts';

if (withoutPostgres) test('the store suite on PostgreSQL', ({ skip }) => skip(withoutPostgres));
else {
  const postgres = await startPostgres();
  afterAll(() => postgres.stop());
  const open = async () => openPostgresStore({ url: await postgres.createDatabase() });
  registerSuite(storeSuite({ open }), { describe, test, afterAll });
}
