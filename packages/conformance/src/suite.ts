export interface Suite<Shared = unknown> {
  readonly name: string;
  /** Known without running anything. Names are unique, and no case depends on another. */
  readonly cases: readonly Case<Shared>[];
  /** The time limit of each case, unless the caller sets one. */
  readonly timeoutMs?: number;
  /** Runs once before the first case. If it throws, every case fails with that error. */
  setUp(): Shared | Promise<Shared>;
  tearDown?(shared: Shared): void | Promise<void>;
}

export interface Case<Shared = unknown> {
  readonly name: string;
  /** The ids of the rules in the specification that it checks. */
  readonly rules: readonly string[];
  /** Gives the reason when the case does not apply. */
  skip?(context: CaseContext<Shared>): string | undefined;
  /** Fails by throwing. */
  run(context: CaseContext<Shared>): Promise<void>;
}

export type CaseContext<Shared = unknown> = Shared & {
  /** Aborts at the time limit, and when the case has ended. */
  readonly signal: AbortSignal;
  /** Runs the clean-up when the case ends, however it ends. The last one registered runs first. */
  defer(cleanUp: () => unknown): void;
  /** Names what the case waits for from now on, for the report if it runs out of time. */
  waitingFor(what: string): void;
};

export type CaseResult = { name: string; rules: string[]; durationMs: number } & Outcome;

export type Outcome =
  | { status: 'passed' }
  | { status: 'skipped'; reason: string }
  | { status: 'failed'; expected: string; seen: string };

export interface Report {
  suite: string;
  /** True when no case failed. */
  ok: boolean;
  passed: number;
  failed: number;
  skipped: number;
  durationMs: number;
  results: CaseResult[];
}
