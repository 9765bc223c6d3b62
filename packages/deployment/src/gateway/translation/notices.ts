import type { MeteredWork } from '@harness-runtime/core/internal';
import { clip } from '@harness-runtime/util/internal';

const MAX_NOTICES = 20;
const MAX_LENGTH = 500;
const MAX_EXECUTIONS = 1000;

/** Tells each execution once of each thing that translation leaves out, however many turns and calls it has. */
export class TranslationNotices {
  readonly #told = new Map<string, Set<string>>();

  tell({ execution, notify }: MeteredWork, words: string): void {
    const message = clip(words, MAX_LENGTH);
    const told = this.#told.get(execution.id) ?? new Set();
    if (told.has(message) || told.size >= MAX_NOTICES) return;
    this.#told.set(execution.id, told.add(message));
    const [oldest] = this.#told.keys();
    if (oldest && this.#told.size > MAX_EXECUTIONS) this.#told.delete(oldest);
    notify({ code: 'NOT_TRANSLATED', message });
  }
}
