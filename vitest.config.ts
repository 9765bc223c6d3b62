import { availableParallelism } from 'node:os';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { BaseSequencer, type Reporter, type TestSpecification } from 'vitest/node';

/** Vitest starts with the largest files, and those of the real harnesses' suites and the real model are small and the slowest. */
class SlowSuitesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number =>
      Number(/\/test\/(conformance\/|real-model|every-format)/.test(moduleId));
    return (await super.sort(files)).toSorted((first, second) => isSlow(second) - isSlow(first));
  }
}

/** The default reporter only counts skipped tests, and does not say why one needed a second try. */
const reasons: Reporter = {
  onTestCaseResult(test) {
    const result = test.result();
    if (result.state === 'skipped' && result.note) console.log(`skipped: ${test.fullName}: ${result.note}`);
    if (test.diagnostic()?.flaky) console.log(`FLAKY: ${test.fullName}: ${result.errors?.[0]?.message}`);
  },
};

const RUN_THE_COMMAND = '{packages/cli,packages/console,examples}/test';
const ALL = '{packages/*,scripts,examples}/test';

/** No folder can be made here, so a quick test that asks for a real harness fails, with this path in its error. */
const NO_CACHE = '/dev/null/a test that needs a real harness belongs in a .slow.test.ts file';

const QUICK = {
  env: { HARNESS_CACHE_DIR: NO_CACHE },
  isolate: false,
  setupFiles: 'scripts/test/fresh-state.ts',
};

/** A tier is two projects, so that the command is built only when a chosen test runs it. */
function tier(name: 'quick' | 'slow'): TestProjectInlineConfiguration[] {
  const slow = name === 'slow';
  const files = slow ? '**/*.slow.test.ts' : '**/!(*.slow).test.ts';
  const shared = { provide: { slow }, ...(!slow && QUICK) };
  return [
    {
      extends: true,
      test: {
        ...shared,
        name: `${name}:command`,
        include: [`${RUN_THE_COMMAND}/${files}`],
        globalSetup: 'packages/cli/test/build-command.ts',
      },
    },
    {
      extends: true,
      test: {
        ...shared,
        name: `${name}:libraries`,
        include: [`${ALL}/${files}`],
        exclude: ['**/node_modules/**', `${RUN_THE_COMMAND}/**`],
      },
    },
  ];
}

export default defineConfig({
  test: {
    projects: [...tier('quick'), ...tier('slow')],
    // One more worker than cores fills the time in which tests wait for a lease or a retry.
    maxWorkers: availableParallelism() + 1,
    reporters: ['default', reasons],
    retry: Number(process.env.TEST_RETRIES ?? 0),
    sequence: { sequencer: SlowSuitesFirst },
    // Generous because real harnesses start slowly on a busy machine; no test asserts on elapsed time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
