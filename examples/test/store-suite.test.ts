import { registerSuite, storeSuite } from '@harness-runtime/conformance';
import { createMemoryStore } from '@harness-runtime/core';
import { afterAll, describe, test } from 'vitest';

registerSuite(storeSuite({ open: createMemoryStore }), { describe, test, afterAll });
