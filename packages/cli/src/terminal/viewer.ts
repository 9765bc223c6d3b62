import type { Execution, ExecutionEvent } from '@harness-runtime/protocol';
import { EXIT } from '../exit.ts';
import { AnswerSource } from './answer-source.ts';
import { commandFailure } from './commands.ts';
import { Dialogue } from './dialogue.ts';
import { exactName, printableJson, style } from './text.ts';
import { Transcript, write } from './transcript.ts';

/** The terminal's side of a task: it shows the events, as text or as JSON, and holds the dialogue. */
export class Viewer {
  readonly dialogue: Dialogue;
  readonly #transcript: Transcript | undefined;
  readonly #approvals = new Set<string>();

  constructor({ json, stdinIsFree }: { json?: boolean | undefined; stdinIsFree: boolean }) {
    this.dialogue = new Dialogue(new AnswerSource({ stdinIsFree }));
    this.#transcript = json ? undefined : new Transcript();
  }

  show(event: ExecutionEvent): Promise<void> {
    const { type, data } = event;
    if (type === 'action.required' && data.kind === 'approval') this.#approvals.add(data.id);
    if (type === 'action.withdrawn' && data.reason === 'timeout' && this.#approvals.has(data.actionId))
      this.dialogue.noteTimeout();
    const transcript = this.#transcript;
    if (!transcript) return write(process.stdout, `${printableJson(event)}\n`);
    return this.dialogue.whenFree(() => transcript.show(event));
  }

  async finish(): Promise<void> {
    await this.dialogue.finish();
    await this.#transcript?.finish();
  }

  /** Says how it ended, and sets the exit code to match. */
  conclude(execution: Execution, { onServer = false } = {}): void {
    const { state, error, usage, providerId } = execution;
    if (error) {
      const failure = commandFailure(execution, { onServer, hasTranscript: this.#transcript !== undefined });
      throw new Error(failure ?? `${error.message} (${error.code})`);
    }
    if (state === 'cancelled') {
      console.error('Cancelled.');
      process.exitCode = EXIT.cancelled;
      return;
    }
    this.dialogue.assertAllAnswered();
    const tokens = usage ? `: ${usage.inputTokens} tokens in, ${usage.outputTokens} out` : '';
    const cost = usage?.costUsd === undefined ? '' : `, $${usage.costUsd.toFixed(4)}`;
    console.error(style('dim', `Done with ${exactName(providerId)}${tokens}${cost}.`));
  }
}
