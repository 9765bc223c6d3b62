import type { ProtocolError } from '@harness-runtime/protocol';
import { settledWithin } from '@harness-runtime/util/internal';
import { type DiskBudget, type DiskVerdict, MAX_RAISES } from './disk-budget.ts';
import type { Cgroup } from './hierarchies.ts';
import { type Limits, limitPassed, maxThreads } from './settings.ts';
import { sampleOnThread } from './threads.ts';

const BUSY_PAUSE_MS = 250;
const IDLE_PAUSE_MS = 1000;
const PAUSE_PER_SAMPLE = 5;
/** A walk that takes longer goes on, and the next turn hears of its result. */
const MAX_WAIT_MS = 10_000;
const EXHAUSTED = `It went on growing in ${MAX_RAISES} turns that were its chance to delete files. Delete the conversation, or raise the setting.`;

export interface MonitorOptions {
  limits: Limits;
  sharesProcessors: boolean;
  groups: Cgroup[];
  disk: DiskBudget | undefined;
  onPassed(error: ProtocolError): void;
}

/** Samples one session for as long as it has processes, until it passes a limit. */
export class Monitor {
  readonly #options: MonitorOptions;
  readonly #roots = new Set<number>();
  #timer: NodeJS.Timeout | undefined;
  #activity: string | undefined;
  #measuring: Promise<void> | undefined;
  #hasWarned = false;
  #isOver = false;

  constructor(options: MonitorOptions) {
    this.#options = options;
  }

  async open(): Promise<void> {
    this.#measuring = this.#judge(this.#options.disk?.open());
    await settledWithin(this.#measuring, MAX_WAIT_MS);
  }

  add(pid: number, exited: Promise<unknown>): void {
    this.#roots.add(pid);
    void exited.then(() => this.#roots.delete(pid));
    // The first sample brings a walk of the folders, which would slow the harness as it starts.
    if (!this.#timer) this.#sampleAfter(this.#options.groups.length > 0 ? IDLE_PAUSE_MS : BUSY_PAUSE_MS);
  }

  /** Resolves once all that the processes have done so far has been judged. */
  async check(): Promise<void> {
    const judged = this.#sample(true).then(async () => {
      if (!this.#options.disk?.isInDoubt()) return;
      await this.#measuring;
      await this.#measure();
    });
    await settledWithin(judged, MAX_WAIT_MS);
  }

  stop(): void {
    this.#isOver = true;
    clearTimeout(this.#timer);
  }

  #sampleAfter(pauseMs: number): void {
    if (this.#isOver) return;
    this.#timer = setTimeout(async () => {
      const isLast = this.#roots.size === 0;
      const next = await this.#sample(false);
      const { disk } = this.#options;
      if (disk?.isDue() || (isLast && disk?.isInDoubt())) void this.#measure();
      if (isLast && this.#roots.size === 0) this.#timer = undefined;
      else this.#sampleAfter(next);
    }, pauseMs).unref();
  }

  /** Gives the pause before the next sample. */
  async #sample(isThorough: boolean): Promise<number> {
    const { limits, groups, sharesProcessors, disk } = this.#options;
    if (this.#isOver) return IDLE_PAUSE_MS;
    const sample = await sampleOnThread({
      kind: 'sample',
      groups,
      roots: [...this.#roots],
      maxMemoryBytes: limits.memoryMb && limits.memoryMb * 2 ** 20,
      maxProcesses: limits.processes,
      maxThreads: limits.processes && maxThreads(limits.processes),
      folders: disk?.folders ?? [],
      sharesProcessors,
      since: isThorough ? undefined : this.#activity,
    }).catch(this.#warn);
    if (!sample) return IDLE_PAUSE_MS;
    if (sample.passed) this.#pass(limitPassed(sample.passed, limits));
    disk?.note(sample);
    const pauseMs = sample.activity === this.#activity ? IDLE_PAUSE_MS : BUSY_PAUSE_MS;
    this.#activity = sample.activity;
    return Math.max(pauseMs, Math.min(PAUSE_PER_SAMPLE * sample.tookMs, IDLE_PAUSE_MS));
  }

  #measure(): Promise<void> | undefined {
    const { disk } = this.#options;
    if (disk && !this.#measuring && !this.#isOver) this.#measuring = this.#judge(disk.measure());
    return this.#measuring;
  }

  async #judge(measured: Promise<DiskVerdict> | undefined): Promise<void> {
    const verdict = (await measured?.catch(this.#warn)) ?? 'within';
    this.#measuring = undefined;
    const advice = verdict === 'exhausted' ? EXHAUSTED : undefined;
    if (verdict !== 'within') this.#pass(limitPassed('diskMb', this.#options.limits, advice));
  }

  #pass(error: ProtocolError): void {
    if (this.#isOver) return;
    this.stop();
    this.#options.onPassed(error);
  }

  /** The next sample gets a new thread. */
  #warn = (error: unknown): undefined => {
    if (!this.#hasWarned) process.emitWarning(`Could not check what a conversation uses: ${error}`);
    this.#hasWarned = true;
  };
}
