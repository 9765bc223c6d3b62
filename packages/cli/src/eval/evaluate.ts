import { EvalProgress } from '../terminal/eval-progress.ts';
import { discard, type Evaluation, findConversations } from './conversations.ts';
import { stopsCandidate } from './outcome.ts';
import type { Trial } from './plan.ts';
import { preflight } from './preflight.ts';
import type { Candidate } from './suite.ts';
import { runTrial } from './trial.ts';

interface Pace {
  concurrency: number;
  dryRun?: boolean | undefined;
}

/** Runs the trials that have neither passed nor failed yet. Their results go to the journal. */
export async function evaluate(evaluation: Evaluation, trials: Trial[], pace: Pace): Promise<void> {
  const { journal } = evaluation;
  const open = trials.filter(({ key }) => (journal.results.get(key)?.outcome ?? 'fault') === 'fault');
  const { begun, stale } = await findConversations(evaluation, open);
  const fresh = open.filter(({ key }) => !begun.has(key));
  const progress = new EvalProgress({ total: trials.length, open: open.length, begun: begun.size });
  try {
    if (!pace.dryRun) for (const id of stale) await discard(evaluation, id);
    const prepared = fresh.length > 0 ? await preflight(evaluation, fresh) : undefined;
    if (pace.dryRun) return progress.say('The file and its candidates are in order. Nothing was run.');
    for (const [source, commit] of prepared?.newPins ?? []) journal.append({ type: 'pin', source, commit });

    const stopped = new Set<Candidate>();
    const queue = [...open.filter(({ key }) => begun.has(key)), ...fresh];
    await inParallel(evaluation.signal, queue, pace.concurrency, async (trial, signal) => {
      if (!begun.has(trial.key) && stopped.has(trial.candidate)) return;
      progress.begin(trial);
      const start = begun.get(trial.key) ?? { environmentId: prepared?.environmentIds.get(trial.task) };
      const result = await runTrial({ ...evaluation, signal }, trial, start);
      progress.end(trial, result);
      if (!stopsCandidate(result) || stopped.has(trial.candidate)) return;
      stopped.add(trial.candidate);
      progress.say(`No further trial of ${trial.candidate.name} is begun in this run.`);
    }).catch((error: unknown) => {
      if (!evaluation.signal.aborted)
        progress.say('The results so far are kept, and the same command goes on from them.');
      throw error;
    });
  } finally {
    progress.close();
  }
}

/** The first failure stops the others, and is thrown once they have all returned. */
async function inParallel<Item>(
  outer: AbortSignal,
  items: Item[],
  concurrency: number,
  work: (item: Item, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([outer, failed.signal]);
  const queue = items.values();
  async function takeTurns(): Promise<void> {
    for (const item of queue) {
      if (signal.aborted) return;
      await work(item, AbortSignal.any([signal])).catch((error: unknown) => failed.abort(error));
    }
  }
  await Promise.all(Array.from({ length: concurrency }, takeTurns));
  signal.throwIfAborted();
}
