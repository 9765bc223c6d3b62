import { join } from 'node:path';
import { toCsv } from '@harness-runtime/deployment/internal';
import type { Journal } from './journal.ts';
import type { TrialResult } from './outcome.ts';
import { sourceOf } from './pins.ts';
import type { Trial } from './plan.ts';
import { type Suite, withoutPassword } from './suite.ts';

export interface TrialRow extends Omit<TrialResult, 'outcome'> {
  task: string;
  candidate: string;
  repeat: number;
  outcome: TrialResult['outcome'] | 'pending';
}

const COUNTS = ['trials', 'passed', 'failed', 'faults', 'pending'] as const;
const MEASURES = ['passRate', 'costUsd', 'meanCostUsd', 'costPerPassUsd', 'meanWorkMs'] as const;
const FIGURES = [...COUNTS, ...MEASURES];

/** The measures are of the trials that passed or failed. One that is not known for them all is left out. */
export type Summary = Record<(typeof COUNTS)[number], number> &
  Record<(typeof MEASURES)[number], number | undefined>;

interface CandidateRow extends Summary {
  name: string;
}

interface TaskRow extends CandidateRow {
  prompt: string;
  repository: string | undefined;
  commit: string | undefined;
  candidates: CandidateRow[];
}

export interface Report {
  total: Summary;
  candidates: CandidateRow[];
  tasks: TaskRow[];
  trials: TrialRow[];
}

export function reportOf(suite: Suite, trials: Trial[], journal: Journal): Report {
  const ofTask = new Map(suite.tasks.map(({ name }) => [name, [] as TrialRow[]]));
  const rows = trials.map(({ key, task, candidate, repeat }): TrialRow => {
    const result = journal.results.get(key) ?? { outcome: 'pending' as const, patch: undefined };
    const patch = result.patch && join(journal.patches, result.patch);
    const row = { task: task.name, candidate: candidate.name, repeat, ...result, patch };
    ofTask.get(task.name)?.push(row);
    return row;
  });
  const byCandidate = (among: TrialRow[]): CandidateRow[] =>
    suite.candidates.map(({ name }) => ({
      name,
      ...summarize(among.filter((row) => row.candidate === name)),
    }));
  return {
    total: summarize(rows),
    candidates: byCandidate(rows),
    tasks: suite.tasks.map(({ name, prompt, git }) => ({
      name,
      prompt,
      repository: git && withoutPassword(git.url),
      commit: git && journal.pins.get(sourceOf(git)),
      ...summarize(ofTask.get(name) ?? []),
      candidates: byCandidate(ofTask.get(name) ?? []),
    })),
    trials: rows,
  };
}

/** A row for each candidate, each task, and each pair of the two. */
export function csvOf({ candidates, tasks }: Report): string {
  const figures = (summary: Summary): (number | undefined)[] => FIGURES.map((name) => summary[name]);
  return toCsv([
    ['scope', 'task', 'candidate', ...FIGURES, 'commit', 'prompt'],
    ...candidates.map((row) => ['candidate', '', row.name, ...figures(row), '', '']),
    ...tasks.flatMap((task) => [
      ['task', task.name, '', ...figures(task), task.commit, task.prompt],
      ...task.candidates.map((row) => [
        'pair',
        task.name,
        row.name,
        ...figures(row),
        task.commit,
        task.prompt,
      ]),
    ]),
  ]);
}

function summarize(rows: TrialRow[]): Summary {
  const count = (outcome: TrialRow['outcome']): number =>
    rows.filter((row) => row.outcome === outcome).length;
  const counted = rows.filter(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  const passed = count('passed');
  const costUsd = sumOf(counted.map((row) => row.costUsd));
  const meanWorkMs = divide(sumOf(counted.map((row) => row.workMs)), counted.length);
  return {
    trials: rows.length,
    passed,
    failed: count('failed'),
    faults: count('fault'),
    pending: count('pending'),
    passRate: divide(passed, counted.length),
    costUsd: divide(costUsd, 1),
    meanCostUsd: divide(costUsd, counted.length),
    costPerPassUsd: divide(costUsd, passed),
    meanWorkMs: meanWorkMs && Math.round(meanWorkMs),
  };
}

function sumOf(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 && known.length === values.length
    ? known.reduce((sum, value) => sum + value)
    : undefined;
}

/** To nine places, which is how exactly the ledger keeps money. */
function divide(amount: number | undefined, by: number): number | undefined {
  return amount === undefined || by === 0 ? undefined : Number((amount / by).toFixed(9));
}
