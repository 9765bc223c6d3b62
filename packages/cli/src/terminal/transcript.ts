import { inputText } from '@harness-runtime/formats/internal';
import { type Check, type EventData, type ExecutionEvent, isTerminalEvent } from '@harness-runtime/protocol';
import { checkOutcome, commandLine, OUTPUT_MARGIN, readable, setupOutcome } from './commands.ts';
import { spin } from './spinner.ts';
import { type Format, indent, oneLine, printable, style } from './text.ts';
import { summarizeCall, waitForApplication } from './tool-call.ts';

const OUTPUT_LINES = 8;
const OUTPUT_LINE_LENGTH = 200;
const PLAN_MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };
/** They print nothing, so the spinner runs on through them. */
const SILENT = new Set<ExecutionEvent['type']>(['tool.output.delta', 'usage.updated', 'provider.event']);
const ACTIVITIES: Partial<Record<ExecutionEvent['type'], string>> = {
  'run.queued': 'Waiting for its turn',
  'run.starting': 'Starting the harness',
  'run.started': 'Working',
  'setup.started': 'Setting up',
  'setup.completed': 'Starting the harness',
  'check.started': 'Checking',
  'check.completed': 'Working',
  'run.cancelling': 'Stopping',
};

/** Resolves once the stream has taken the text, so that a slow reader slows us and costs no memory. */
export function write(stream: NodeJS.WritableStream, text: string): Promise<void> {
  return new Promise((resolve) => stream.write(text, () => resolve()));
}

/** Shows an execution to a person: the agent's messages on standard output, and its work on standard error. */
export class Transcript {
  readonly #openCalls = new Map<string, string>();
  #lastCallShown: string | undefined;
  #unfinishedLine: NodeJS.WritableStream | undefined;
  #stopSpinner: (() => void) | undefined;
  #activity: string | undefined;
  #openActions = 0;
  #check: Check | undefined;

  async show(event: ExecutionEvent): Promise<void> {
    const { type } = event;
    if (SILENT.has(type)) return;
    this.#stopSpinner?.();
    await this.#print(event);
    if (type === 'action.required') this.#openActions++;
    if (type === 'action.responded' || type === 'action.withdrawn') this.#openActions--;
    this.#activity = isTerminalEvent(event) ? undefined : (ACTIVITIES[type] ?? this.#activity);
    // An open action is a question on the screen, or soon will be.
    if (this.#activity && this.#openActions === 0 && !this.#unfinishedLine)
      this.#stopSpinner = spin(this.#activity);
  }

  /** For a reader that leaves before the end. */
  async finish(): Promise<void> {
    this.#stopSpinner?.();
    await this.#endLine();
  }

  async #print({ type, data }: ExecutionEvent): Promise<void> {
    switch (type) {
      case 'output.text.delta':
        if (!data.parentCallId) return this.#append(process.stdout, printable(data.text));
        return this.#appendAside(data.text);
      case 'output.reasoning.delta':
        return this.#appendAside(data.text);
      case 'tool.started':
        this.#openCalls.set(data.callId, summarizeCall(data));
        return this.#nameCall(data.callId, '>');
      case 'tool.completed':
        if (this.#lastCallShown !== data.callId) await this.#nameCall(data.callId, '<');
        this.#openCalls.delete(data.callId);
        return this.#line(outcome(data));
      case 'run.queued':
        this.#check = data.effectiveConfig.check;
        return;
      case 'setup.started':
        return this.#line(commandLine('Setup', data.command));
      case 'setup.output.delta':
        return this.#appendOutput(readable(data.text));
      case 'setup.completed':
        return this.#line(setupOutcome(data));
      case 'check.started':
        return this.#line(commandLine(`Check ${data.attempt}`, this.#check?.command ?? ''));
      case 'check.completed':
        return this.#line(checkOutcome(data));
      case 'plan.updated':
        return this.#line(
          data.steps.map(({ status, text }) => `${PLAN_MARKS[status]} ${oneLine(text)}`).join('\n'),
        );
      case 'notice':
        return this.#line(style('yellow', `Note: ${printable(data.message)}`));
      case 'run.rerouted':
        return this.#line(style('yellow', rerouting(data)));
      case 'run.cancelling':
        return this.#line('Stopping.');
      case 'input.received':
        return this.#line(
          `${style('bold', 'Added input:')}\n${indent(printable(inputText(data.input)), '  | ')}`,
        );
      case 'action.required':
        return data.kind === 'tool' ? this.#line(waitForApplication(data)) : this.#endLine();
      case 'output.text.done':
      case 'run.completed':
      case 'run.failed':
      case 'run.cancelled':
        return this.#endLine();
    }
  }

  #nameCall(callId: string, mark: string): Promise<void> {
    this.#lastCallShown = callId;
    return this.#line(style('cyan', `${mark} ${this.#openCalls.get(callId)}`));
  }

  async #line(text: string): Promise<void> {
    await this.#endLine();
    if (text) await write(process.stderr, `${text}\n`);
  }

  #appendAside(text: string): Promise<void> {
    return this.#append(process.stderr, printable(text), (plain) => style('dim', plain));
  }

  #appendOutput(text: string): Promise<void> {
    const start = this.#unfinishedLine === process.stderr ? '' : OUTPUT_MARGIN;
    return this.#appendAside(text && start + text.replace(/\n(?!$)/g, `\n${OUTPUT_MARGIN}`));
  }

  async #append(
    stream: NodeJS.WritableStream,
    text: string,
    dress = (plain: string) => plain,
  ): Promise<void> {
    if (text === '') return;
    if (this.#unfinishedLine !== stream) await this.#endLine();
    this.#unfinishedLine = text.endsWith('\n') ? undefined : stream;
    await write(stream, dress(text));
  }

  async #endLine(): Promise<void> {
    const stream = this.#unfinishedLine;
    this.#unfinishedLine = undefined;
    if (stream) await write(stream, '\n');
  }
}

export function rerouting({ providerId, model, endpoint, error }: EventData<'run.rerouted'>): string {
  const choice = [providerId, model && `with ${model}`, endpoint && `on ${endpoint}`]
    .filter(Boolean)
    .join(' ');
  return `Falling back to ${printable(choice)}: ${printable(error.message)} (${error.code})`;
}

function outcome({ status, output, diff }: EventData<'tool.completed'>): string {
  const text = status === 'cancelled' ? '' : (diff ?? output).trimEnd();
  const lines = text === '' ? [] : text.split(/\r?\n/);
  const shown = lines
    .slice(0, OUTPUT_LINES)
    .map((line) => (line.length > OUTPUT_LINE_LENGTH ? `${line.slice(0, OUTPUT_LINE_LENGTH)}...` : line));
  if (lines.length > shown.length) shown.push(`(${lines.length - shown.length} more lines)`);
  return [
    ...(status === 'succeeded' ? [] : [style('red', `  ${status}`)]),
    ...shown.map((line) => style(diff ? formatOfChange(line) : 'dim', `    ${printable(line)}`)),
  ].join('\n');
}

function formatOfChange(line: string): Format {
  if (/^(\+\+\+|---) /.test(line)) return 'dim';
  return line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim';
}
