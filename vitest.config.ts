import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest starts with the largest files, and those of the real harnesses' suites are the smallest and the slowest. */
class SlowSuitesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number =>
      Number(moduleId.includes('/test/conformance/'));
    return (await super.sort(files)).toSorted((first, second) => isSlow(second) - isSlow(first));
  }
}

export default defineConfig({
  test: {
    include: ['{packages/*,scripts,examples}/test/**/*.test.ts'],
    // The default leaves a core idle, which on a machine with two halves the speed.
    maxWorkers: '100%',
    sequence: { sequencer: SlowSuitesFirst },
    // Generous because real harnesses start slowly on a busy machine; no test asserts on elapsed time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
