import { runCase, type Selection, selectCases, timeLimit } from './run-case.ts';
import type { CaseResult, Report, Suite } from './suite.ts';

export interface RunSuiteOptions extends Selection {
  /** Called as each case ends. */
  onResult?: ((result: CaseResult) => void) | undefined;
}

/** Runs the cases one after another. A failure of the subject goes into the report and is never thrown. */
export async function runSuite<Shared>(suite: Suite<Shared>, options: RunSuiteOptions = {}): Promise<Report> {
  const cases = selectCases(suite, options);
  const timeoutMs = timeLimit(suite, options);
  const started = performance.now();
  const results: CaseResult[] = [];
  const fixture = createFixture(suite);
  try {
    for (const testCase of cases) {
      const result = await runCase(testCase, fixture.setUp(), timeoutMs);
      results.push(result);
      options.onResult?.(result);
    }
  } finally {
    await fixture.tearDown();
  }
  const count = (status: CaseResult['status']): number =>
    results.filter((result) => result.status === status).length;
  return {
    suite: suite.name,
    ok: count('failed') === 0,
    passed: count('passed'),
    failed: count('failed'),
    skipped: count('skipped'),
    durationMs: Math.round(performance.now() - started),
    results,
  };
}

interface Fixture<Shared> {
  setUp(): Promise<Shared>;
  tearDown(): Promise<void>;
}

/** Sets the suite up on first use, and tears down only a set-up that has succeeded. */
export function createFixture<Shared>(suite: Suite<Shared>): Fixture<Shared> {
  let pending: Promise<Shared> | undefined;
  let ready: { shared: Shared } | undefined;
  async function start(): Promise<Shared> {
    ready = { shared: await suite.setUp() };
    return ready.shared;
  }
  return {
    setUp: () => (pending ??= start()),
    async tearDown() {
      if (ready) await suite.tearDown?.(ready.shared);
    },
  };
}
