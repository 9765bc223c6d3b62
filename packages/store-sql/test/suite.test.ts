import { registerSuite, storeSuite } from '@harness-runtime/conformance';
import { afterAll, describe, test } from 'vitest';
import { openSqliteStore } from '../src/index.ts';
import { newPath } from './support.ts';

describe.each(['process-crash', 'power-loss'])('surviving %s', (survives) => {
  registerSuite(storeSuite({ open: () => openSqliteStore({ path: newPath(), survives }) }), {
    describe,
    test,
    afterAll,
  });
});
