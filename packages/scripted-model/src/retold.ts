import type { Entry } from './model-call.ts';
import { hasScript } from './script.ts';

const END_OF_EARLIER_TURNS = '[The record ends here.]';
const FINISHED_CALL = /^\[.+ (?:succeeded|failed|denied)\]$((?:\n> .*)*)/gm;
/** A call of the application's tool that was answered while no process waited for it. */
const ANSWERED_CALL = /^You had called .* That call has run\b.* It (?:returned|failed with): (".*")$/gm;
const MESSAGE = /^\[assistant\]$((?:\n> .*)*)/gm;
const FAILED_CHECK = /^\[check failed\]$/m;

export interface Retold {
  failedChecks: number;
  /** These two are of the turn after the last failed check. */
  results: string[];
  messages: string[];
}

/**
 * The finished calls and the messages that a prompt lists before its script, as Harness Runtime does for a turn that
 * goes on in a new process. A harness may send that list as a message of its own.
 */
export function readRetold(before: Entry[], textBefore: string): Retold {
  const start = before.findLastIndex(({ role }) => role !== 'user') + 1;
  const lines = [...before.slice(start).map(({ text }) => text), textBefore].join('\n').split('\n');
  const earlierTurnsEnd = lines.findLastIndex(
    (line) => line === END_OF_EARLIER_TURNS || (hasScript(line) && !line.startsWith('> ')),
  );
  const turns = lines
    .slice(earlierTurnsEnd + 1)
    .join('\n')
    .split(FAILED_CHECK);
  const record = turns.at(-1) ?? '';
  const quotesOf = (pattern: RegExp): string[] =>
    [...record.matchAll(pattern)].map(([, quote = '']) => quote.replaceAll('\n> ', '\n').slice(1));
  const answers = [...record.matchAll(ANSWERED_CALL)].map(([, text = '']) => String(JSON.parse(text)));
  return {
    failedChecks: turns.length - 1,
    results: [...quotesOf(FINISHED_CALL), ...answers],
    messages: quotesOf(MESSAGE),
  };
}

/** Whether this is the message with which Harness Runtime hands a failed check to a harness that remembers the task. */
export function tellsOfFailedCheck({ role, text }: Entry): boolean {
  return role === 'user' && text.includes('Your work was checked with this command');
}
