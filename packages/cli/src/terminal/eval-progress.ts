import type { TrialResult } from '../eval/outcome.ts';
import type { Trial } from '../eval/plan.ts';
import { titleOf } from '../eval/trial.ts';
import { dollars, seconds } from './figures.ts';
import { canSpin, spin } from './spinner.ts';
import { exactName } from './text.ts';

/** Some CI services end a job that prints nothing for long. */
const HEARTBEAT_MS = 60_000;

/** A line for each trial that ends. A terminal also has a live status line, and a log has a line for each start. */
export class EvalProgress {
  readonly #total: number;
  readonly #heartbeat: NodeJS.Timeout | undefined;
  #done: number;
  #running = 0;
  #stopSpinner = (): void => {};

  constructor({ total, open, begun }: Record<'total' | 'open' | 'begun', number>) {
    this.#total = total;
    this.#done = total - open;
    this.#heartbeat = canSpin()
      ? undefined
      : setInterval(() => this.say(this.#status()), HEARTBEAT_MS).unref();
    const onServer = begun > 0 ? `, ${begun} to pick up from the server` : '';
    this.say(`Trials: ${total} in all, ${this.#done} done before${onServer}, ${open - begun} to run.`);
  }

  begin(trial: Trial): void {
    this.#running++;
    this.say(canSpin() ? undefined : `Started: ${titleOf(trial)}`);
  }

  end(trial: Trial, { outcome, error, workMs, costUsd }: TrialResult): void {
    this.#running--;
    this.#done++;
    const facts = [error?.code, seconds(workMs), dollars(costUsd)].filter(Boolean).join(', ');
    this.say(`[${this.#done}/${this.#total}] ${outcome}: ${titleOf(trial)}${facts && ` (${facts})`}`);
  }

  say(line: string | undefined): void {
    this.#stopSpinner();
    if (line) console.error(exactName(line));
    this.#stopSpinner = spin(this.#status());
  }

  close(): void {
    this.#stopSpinner();
    clearInterval(this.#heartbeat);
  }

  #status(): string {
    const work = this.#running > 0 ? `${this.#running} running` : 'checking the repositories and candidates';
    return `${this.#done} of ${this.#total} done, ${work}`;
  }
}
