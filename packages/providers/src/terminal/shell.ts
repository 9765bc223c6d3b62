import { posix } from 'node:path';
import type { HostProcess } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { decodeText } from '../shared/decode-text.ts';
import { Screen } from './screen.ts';

const START_TIMEOUT_MS = 60_000;
const GREET_EVERY_MS = 1000;
/** Each may take five characters to type, and some terminals drop what follows the 1,024th of a line. */
const BYTES_PER_LINE = 160;
const TAIL_LENGTH = 2000;

type OnText = (text: string) => void | Promise<void>;

interface Line {
  /** The mark after which its output begins. What comes before is echo and prompts. */
  label: string;
  hasBegun: boolean;
  onText: OnText | undefined;
  end(exitCode: number): void;
}

/**
 * A POSIX shell at the far end of a terminal. All is done by typing and by reading marks off the screen, so it
 * works the same through a launch prefix, where the shell shares no file and no process table with the server.
 */
export class Shell {
  isAlive = true;
  readonly #child: HostProcess;
  readonly #screen = new Screen();
  readonly #exited: Promise<number>;
  #line: Line | undefined;
  #lines = 0;
  #tail = '';
  #lastExitCode = 0;
  #startDirectory = '';

  constructor(child: HostProcess) {
    this.#child = child;
    this.#exited = this.#readUntilExit();
  }

  async start(name: string): Promise<void> {
    const mark = (label: string): string => `printf '${this.#screen.format(label)}'`;
    // The prompt is an end mark too, for a line that the shell gives up, as at an interrupt or a syntax error.
    const greeting = [
      `__hr_end() { ${mark('%s')} $? >/dev/tty; PS1=$(${mark('$?')}); PS2=; unset PROMPT_COMMAND; }`,
      'export TERM=dumb PAGER=cat GIT_PAGER=cat',
      'unset HISTFILE',
      `${mark('ready')}; __hr_end\n`,
    ].join('; ');
    // A launch prefix may discard what was typed before it took the terminal over.
    const greetings = setInterval(() => this.#child.write(greeting), GREET_EVERY_MS);
    const deadline = setTimeout(() => void this.#child.kill(), START_TIMEOUT_MS);
    await this.#send('ready', greeting);
    clearInterval(greetings);
    clearTimeout(deadline);
    this.#startDirectory = await this.#realDirectory();
    if (this.isAlive) return;
    const shown = `${this.#tail.replaceAll(greeting, '')}${(await this.#child.exited).stderrTail}`.trim();
    throw new ProtocolError(
      'PROVIDER_UNAVAILABLE',
      `${name} ended, or gave no POSIX shell within ${START_TIMEOUT_MS / 1000} seconds. Check the provider's command and args. It printed: ${shown || 'nothing'}`,
    );
  }

  /** Where the next command runs: relative inside the directory in which the shell began, else absolute. */
  async directory(): Promise<string> {
    const path = await this.#realDirectory();
    const relative = posix.relative(this.#startDirectory, path);
    return /^\.\.(\/|$)/.test(relative) ? path : relative || '.';
  }

  /** Resolves with the command's exit code, or with the shell's if that ends first. */
  async run(command: string, onText: OnText, signal: AbortSignal): Promise<number> {
    // Typed as escapes, so that no tab, `!` or control character means anything to the terminal or a line editor.
    // The space keeps `eval` from taking a leading dash for an option.
    const bytes = Buffer.from(` ${command}`);
    for (let at = 0; at < bytes.length; at += BYTES_PER_LINE) {
      const escapes = [...bytes.subarray(at, at + BYTES_PER_LINE)].map((byte) => `\\0${byte.toString(8)}`);
      await this.#type(`__hr_text=${at === 0 ? '' : '$__hr_text'}'${escapes.join('')}'`);
    }
    await this.#type('__hr_text=$(printf %b "$__hr_text")');
    signal.throwIfAborted();
    const interrupt = (): void => this.#child.write('\x03');
    signal.addEventListener('abort', interrupt);
    this.#lastExitCode = await this.#type(`(exit ${this.#lastExitCode}) && :; eval "$__hr_text"`, onText);
    signal.removeEventListener('abort', interrupt);
    return this.#lastExitCode;
  }

  /** A shell behind a launch prefix may outlive the prefix, so it is told to go. The second `exit` is for stopped jobs. */
  async leave(): Promise<void> {
    this.#child.write('exit\nexit\n');
    await this.#exited;
  }

  async #realDirectory(): Promise<string> {
    let shown = '';
    await this.#type('printf "\\0%s\\0" "$(command pwd -P)" >/dev/tty', (text) => {
      shown = (shown + text).slice(-TAIL_LENGTH * 32);
    });
    // A background job may print at the same time. A directory that is gone counts as outside.
    return shown.split('\0')[1] || '/';
  }

  #type(line: string, onText?: OnText): Promise<number> {
    const label = `line${++this.#lines}`;
    const begin = `printf '${this.#screen.format(label)}' >/dev/tty`;
    return this.#send(label, `${begin}; ${line}; { __hr_end; } 2>/dev/null\n`, onText);
  }

  #send(label: string, keys: string, onText?: OnText): Promise<number> {
    if (!this.isAlive) return this.#exited;
    return new Promise((end) => {
      this.#line = { label, hasBegun: false, onText, end };
      this.#child.write(keys);
    });
  }

  /** Reads between commands too, or a background job that prints would be paused. */
  async #readUntilExit(): Promise<number> {
    for await (const chunk of decodeText(this.#child.stdout)) {
      for (const shown of this.#screen.read(chunk)) {
        const line = this.#line;
        if ('text' in shown) {
          this.#tail = (this.#tail + shown.text).slice(-TAIL_LENGTH);
          if (line?.hasBegun && shown.text !== '') await line.onText?.(shown.text);
        } else if (shown.mark === line?.label) line.hasBegun = true;
        else if (line?.hasBegun && /^\d+$/.test(shown.mark)) {
          this.#line = undefined;
          line.end(Number(shown.mark));
        }
      }
    }
    const exitCode = (await this.#child.exited).exitCode ?? 128;
    this.isAlive = false;
    this.#line?.end(exitCode);
    return exitCode;
  }
}
