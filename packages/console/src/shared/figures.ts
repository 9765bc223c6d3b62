import type { Usage } from '@harness-runtime/protocol';

const COUNT = new Intl.NumberFormat('en-US');
const DOLLARS = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export function count(value: number): string {
  return COUNT.format(value);
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function between(from: string, to: string): string {
  return duration(Date.parse(to) - Date.parse(from));
}

export function when(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** The sum over some turns. What none of them reported is unknown, and what only some did is a lower bound. */
export function describeUsage(turns: (Usage | undefined)[]): string {
  const known = turns.filter((usage) => usage !== undefined);
  if (known.length === 0) return 'usage unknown';
  const sum = (field: keyof Usage): number => known.reduce((total, usage) => total + (usage[field] ?? 0), 0);
  const bound = (reported: number): string => (reported < turns.length ? 'at least ' : '');
  const priced = known.filter(({ costUsd }) => costUsd !== undefined).length;
  const cached = sum('cacheReadTokens') > 0 ? ` (${count(sum('cacheReadTokens'))} cached)` : '';
  const tokens = `${count(sum('inputTokens'))} tokens in${cached}, ${count(sum('outputTokens'))} out`;
  const cost = priced === 0 ? 'cost unknown' : bound(priced) + dollars(sum('costUsd'));
  return `${bound(known.length)}${tokens} · ${cost}`;
}

export function dollars(amount: number): string {
  if (amount === 0 || amount >= 0.1) return DOLLARS.format(amount);
  return `$${amount.toLocaleString('en-US', { maximumSignificantDigits: 2 })}`;
}
