import { EventEmitter, once } from 'node:events';
import { openSync } from 'node:fs';
import { createInterface, type Interface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReadStream, WriteStream } from 'node:tty';

/** Long enough to read what the terminal holds already, and too short for a person to have read a question. */
const TYPE_AHEAD_MS = 100;

/** Where questions are shown and answers come from: the terminal, else standard input, else nowhere. */
export class AnswerSource {
  readonly output: NodeJS.WritableStream;
  readonly isTerminal: boolean;
  readonly #input: NodeJS.ReadStream | undefined;
  readonly #lines: string[] = [];
  readonly #changes = new EventEmitter();
  #reader: Interface | undefined;
  #ended: boolean;

  constructor({ stdinIsFree }: { stdinIsFree: boolean }) {
    const { stdin, stderr } = process;
    if (stdinIsFree) this.#input = stdin;
    else if (stderr.isTTY) this.#input = openTerminal((fd) => new ReadStream(fd));
    this.isTerminal = this.#input?.isTTY === true;
    const questionsWouldBeHidden = this.isTerminal && !stderr.isTTY;
    this.output = (questionsWouldBeHidden && openTerminal((fd) => new WriteStream(fd))) || stderr;
    this.#ended = this.#input === undefined;
  }

  /** Call it before showing a question, so that a line typed earlier cannot approve what nobody has seen. */
  async discardTypeAhead(): Promise<void> {
    if (!this.isTerminal) return;
    this.#startReading();
    await sleep(TYPE_AHEAD_MS);
    this.#lines.length = 0;
  }

  /** Gives `undefined` when the input has ended. Rejects when the signal aborts. */
  async readLine(signal: AbortSignal): Promise<string | undefined> {
    while (this.#lines.length === 0 && !this.#ended) {
      this.#startReading();
      await once(this.#changes, 'change', { signal });
    }
    return this.#lines.shift();
  }

  close(): void {
    this.#input?.destroy();
  }

  #startReading(): void {
    if (!this.#input || this.#ended) return;
    const end = (): void => {
      this.#ended = true;
      this.#changes.emit('change');
    };
    // The terminal's own line editing stays on, and with it Ctrl-C as a signal.
    this.#reader ??= createInterface({ input: this.#input, terminal: false })
      .on('line', (line) => {
        this.#lines.push(line);
        // A pipe may never run dry, as with `yes`.
        if (!this.isTerminal) this.#reader?.pause();
        this.#changes.emit('change');
      })
      .on('close', end)
      .on('error', end);
    this.#reader.resume();
  }
}

function openTerminal<Stream>(wrap: (fd: number) => Stream): Stream | undefined {
  try {
    return wrap(openSync('/dev/tty', 'r+'));
  } catch {
    return undefined;
  }
}
