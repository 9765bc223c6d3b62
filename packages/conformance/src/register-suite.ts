import { formatResult } from './format-report.ts';
import { CLEAN_UP_TIMEOUT_MS, runCase, type Selection, selectCases, timeLimit } from './run-case.ts';
import { createFixture } from './run-suite.ts';
import type { Suite } from './suite.ts';

/** The three functions as vitest exports them. */
export interface TestRunner {
  describe(name: string, body: () => void): unknown;
  test(
    name: string,
    body: (test: { skip(reason: string): void }) => Promise<void>,
    timeoutMs: number,
  ): unknown;
  afterAll(body: () => Promise<void>): unknown;
}

/** Registers each case as a test: `registerSuite(suite, { describe, test, afterAll })`. */
export function registerSuite<Shared>(suite: Suite<Shared>, options: TestRunner & Selection): void {
  const { describe, test, afterAll } = options;
  const cases = selectCases(suite, options);
  const timeoutMs = timeLimit(suite, options);
  // The runner's own limit comes last, so that a slow case is cleaned up and says what it waited for.
  const runnerTimeoutMs = timeoutMs + 2 * CLEAN_UP_TIMEOUT_MS;
  describe(suite.name, () => {
    const fixture = createFixture(suite);
    afterAll(() => fixture.tearDown());
    for (const testCase of cases) {
      test(
        testCase.name,
        async ({ skip }) => {
          const result = await runCase(testCase, fixture.setUp(), timeoutMs);
          if (result.status === 'skipped') skip(result.reason);
          if (result.status === 'failed') throw new Error(formatResult(result));
        },
        runnerTimeoutMs,
      );
    }
  });
}
