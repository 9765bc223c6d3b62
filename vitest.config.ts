import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages/*,scripts,examples}/test/**/*.test.ts'],
    // Generous because real harnesses start slowly on a busy machine; no test asserts on elapsed time.
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
