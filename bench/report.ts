export function percentile(values: readonly number[], share: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ??
    Number.NaN
  );
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Of so many runs, one after another. */
export async function medianOf(count: number, measure: () => Promise<number>): Promise<number> {
  const samples = [];
  for (let index = 0; index < count; index++) samples.push(await measure());
  return median(samples);
}

export function figure(value: number): string {
  return value.toLocaleString(
    'en-US',
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

export type Goal = { atLeast: number } | { atMost: number };

/** Says how a figure stands against its goal. A miss also sets the exit code. */
export function verdict(value: number, goal: Goal): string {
  const met = 'atLeast' in goal ? value >= goal.atLeast : value <= goal.atMost;
  if (!met) process.exitCode = 1;
  return `${'atLeast' in goal ? `at least ${goal.atLeast}` : `at most ${goal.atMost}`}: ${met ? 'met' : 'MISSED'}`;
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`,
  );
  console.log(`\n${lines.join('\n')}`);
}
