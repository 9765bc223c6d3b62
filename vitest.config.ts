import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages/*,scripts,examples}/test/**/*.test.ts'],
    // The default leaves a core idle, which on a machine with two halves the speed.
    maxWorkers: '100%',
    // Generous because real harnesses start slowly on a busy machine; no test asserts on elapsed time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
