import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseInUseError, lockDatabase } from '@harness-runtime/store-sql/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { z } from 'zod';
import { UsageError } from '../exit.ts';
import { type TrialResult, TrialResultSchema } from './outcome.ts';

const EntrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('begin'), id: z.string() }),
  z.object({ type: z.literal('restart') }),
  z.object({ type: z.literal('pin'), source: z.string(), commit: z.string() }),
  z.object({ type: z.literal('result'), key: z.string(), result: TrialResultSchema }),
  z.object({ type: z.literal('scratch'), name: z.string().regex(/^harness-\w{6}$/) }),
]);
type Entry = z.infer<typeof EntrySchema>;

/** What an evaluation has done, as lines that are only appended. One process has it at a time. */
export class Journal {
  /** Marks the conversations of this evaluation on a server. */
  id = '';
  /** How often it was begun afresh. It is part of each trial's key. */
  restarts = 0;
  /** The name of the temporary directory of the latest run with no server. */
  scratch: string | undefined;
  readonly pins = new Map<string, string>();
  /** The latest of each trial. */
  readonly results = new Map<string, TrialResult>();
  /** The conversations whose result has been taken. */
  readonly settled = new Set<string>();
  readonly directory: string;
  readonly patches: string;
  readonly close: () => void;
  readonly #file: string;

  constructor(directory: string) {
    this.directory = directory;
    this.patches = join(directory, 'patches');
    this.#file = join(directory, 'journal.jsonl');
    try {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      this.close = lockDatabase(this.#file);
    } catch (cause) {
      if (cause instanceof DatabaseInUseError)
        throw new Error(`This evaluation is running already, with its results in ${directory}.`, { cause });
      throw new UsageError(`Cannot keep results in ${directory}: ${messageOf(cause)}`, { cause });
    }
    this.#replay();
    if (!this.id) this.append({ type: 'begin', id: randomUUID() });
  }

  /** It is on the disk when this returns. */
  append(entry: Entry): void {
    appendFileSync(this.#file, `${JSON.stringify(entry)}\n`, { flush: true });
    this.#apply(entry);
  }

  restart(): void {
    this.append({ type: 'restart' });
    rmSync(this.patches, { recursive: true, force: true });
  }

  #replay(): void {
    const bytes = readFileSync(this.#file, { flag: 'a+' });
    // A line with no end was cut off by a crash.
    const whole = bytes.lastIndexOf('\n') + 1;
    for (const [at, line] of bytes.toString('utf8', 0, whole).split('\n').slice(0, -1).entries()) {
      try {
        this.#apply(EntrySchema.parse(JSON.parse(line)));
      } catch (cause) {
        const message = `${this.#file}, line ${at + 1}: this is no record of an evaluation. Remove the line, or name another directory with --results.`;
        throw new UsageError(message, { cause });
      }
    }
    truncateSync(this.#file, whole);
  }

  #apply(entry: Entry): void {
    switch (entry.type) {
      case 'begin':
        this.id = entry.id;
        break;
      case 'restart':
        this.restarts++;
        this.pins.clear();
        this.results.clear();
        break;
      case 'pin':
        this.pins.set(entry.source, entry.commit);
        break;
      case 'result':
        this.results.set(entry.key, entry.result);
        if (entry.result.conversationId) this.settled.add(entry.result.conversationId);
        break;
      case 'scratch':
        this.scratch = entry.name;
    }
  }
}
