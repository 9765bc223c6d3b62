import { defineConfig } from 'vitest/config';
import { BaseSequencer, type Reporter, type TestSpecification } from 'vitest/node';

/** Vitest starts with the largest files, and those of the real harnesses' suites are the smallest and the slowest. */
class SlowSuitesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number =>
      Number(moduleId.includes('/test/conformance/'));
    return (await super.sort(files)).toSorted((first, second) => isSlow(second) - isSlow(first));
  }
}

/** The default reporter only counts skipped tests. */
const skipReasons: Reporter = {
  onTestCaseResult(test) {
    const result = test.result();
    if (result.state === 'skipped' && result.note) console.log(`skipped: ${test.fullName}: ${result.note}`);
  },
};

const RUN_THE_COMMAND = '{packages/cli,packages/console,examples}/test/**/*.test.ts';

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'command',
          include: [RUN_THE_COMMAND],
          globalSetup: 'packages/cli/test/build-command.ts',
        },
      },
      {
        extends: true,
        test: {
          name: 'libraries',
          include: ['{packages/*,scripts}/test/**/*.test.ts'],
          exclude: [RUN_THE_COMMAND],
        },
      },
    ],
    // The default leaves a core idle, which on a machine with two halves the speed.
    maxWorkers: '100%',
    reporters: ['default', skipReasons],
    sequence: { sequencer: SlowSuitesFirst },
    // Generous because real harnesses start slowly on a busy machine; no test asserts on elapsed time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
