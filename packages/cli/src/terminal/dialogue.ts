import type { ApprovalAction, InputAction, Question } from '@harness-runtime/protocol';
import type { AnswerSource } from './answer-source.ts';
import { indent, printable, style } from './text.ts';
import { approvalRequest } from './tool-call.ts';
import { write } from './transcript.ts';

const MAX_HELD_OUTPUTS = 1000;

type Verdict = { approved: boolean; reason?: string };

/** Puts actions to the user one at a time, and keeps other output from running over an open question. */
export class Dialogue {
  readonly #source: AnswerSource;
  #queue: Promise<unknown> = Promise.resolve();
  #questions = 0;
  #held = 0;

  constructor(source: AnswerSource) {
    this.#source = source;
  }

  /** While a question is open this returns at once, so that the caller can learn of its withdrawal. */
  async whenFree(print: () => Promise<void>): Promise<void> {
    this.#held++;
    const printed = this.#enqueue(print).finally(() => this.#held--);
    if (this.#questions === 0 || this.#held > MAX_HELD_OUTPUTS) await printed;
  }

  async approve({ payload }: ApprovalAction, signal: AbortSignal, whose?: string): Promise<Verdict> {
    const verdict = await this.#inTurn(signal, async (): Promise<Verdict> => {
      await this.#say(labelled(whose, approvalRequest(payload)));
      for (;;) {
        const answer = await this.#prompt('Allow? [y/N]', signal);
        if (answer === undefined) {
          await this.#say(
            'Denied, because no answer can be read. To allow tool calls unasked, pass --policy allow.',
          );
          return { approved: false, reason: 'Nobody was there to approve this.' };
        }
        if (/^y(es)?$/i.test(answer)) return { approved: true };
        if (/^(no?)?$/i.test(answer) || !this.#source.isTerminal) {
          return { approved: false };
        }
      }
    });
    return verdict ?? { approved: false };
  }

  answer(
    { payload }: InputAction,
    signal: AbortSignal,
    whose?: string,
  ): Promise<Record<string, string[]> | undefined> {
    return this.#inTurn(signal, async () => {
      const answers: [string, string[]][] = [];
      for (const question of payload.questions) {
        await this.#say(labelled(whose, questionText(question)));
        const answer = await this.#prompt(`${answerHint(question)}, or nothing to decline:`, signal);
        if (!answer) {
          await this.#say('The agent is told that no answer came.');
          return undefined;
        }
        answers.push([question.id, chosen(question, answer)]);
      }
      return Object.fromEntries(answers);
    });
  }

  /** Resolves once everything that was held has been printed. */
  async finish(): Promise<void> {
    await this.#queue;
    this.#source.close();
  }

  #inTurn<Answer>(signal: AbortSignal, ask: () => Promise<Answer>): Promise<Answer | undefined> {
    this.#questions++;
    return this.#enqueue(async () => {
      try {
        await this.#source.discardTypeAhead();
        return signal.aborted ? undefined : await ask();
      } catch (error) {
        if (!signal.aborted) throw error;
        await this.#say('\nThe question was withdrawn.');
        return undefined;
      } finally {
        this.#questions--;
      }
    });
  }

  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #prompt(text: string, signal: AbortSignal): Promise<string | undefined> {
    await write(this.#source.output, `${style('bold', text)} `);
    const line = await this.#source.readLine(signal);
    if (line === undefined || !this.#source.isTerminal) await this.#say(printable(line ?? ''));
    return line?.trim();
  }

  #say(text: string): Promise<void> {
    return write(this.#source.output, `${text}\n`);
  }
}

function labelled(whose: string | undefined, text: string): string {
  return whose === undefined ? text : `[${whose}] ${text}`;
}

function questionText({ text, options = [] }: Question): string {
  const choices = options.map(
    ({ label, description }, index) => `${index + 1}. ${label}${description ? `: ${description}` : ''}`,
  );
  return `${style('yellow', 'The agent asks:')}\n${indent(printable([text, ...choices].join('\n')), '  | ')}`;
}

function answerHint({ options, multiSelect }: Question): string {
  if (!options?.length) return 'Your answer';
  return `${multiSelect ? 'Numbers with commas' : 'A number'}, your own words`;
}

/** A label wins over a position, since labels may be numbers themselves. */
function chosen({ options = [], multiSelect }: Question, answer: string): string[] {
  const labels = (multiSelect ? answer.split(/\s*,\s*/) : [answer]).map(
    (part) => (options.find(({ label }) => label === part) ?? options[Number(part) - 1])?.label,
  );
  return labels.every((label) => label !== undefined) ? labels : [answer];
}
