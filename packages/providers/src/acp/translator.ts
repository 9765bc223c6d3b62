import type { ProviderEvent, Turn } from '@harness-runtime/core';
import { type ExecutionErrorCode, ProtocolError, type Usage } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import { z } from 'zod';
import { skipped } from '../shared/harness-process.ts';
import type { Dialect, Report } from './dialect.ts';
import { field, Notice, PermissionRequest, PlanEntries, PromptEnded, ToolCallUpdate } from './messages.ts';
import { type FileHost, ToolCalls } from './tool-calls.ts';

export const CANCELLED = { outcome: { outcome: 'cancelled' } };
const STOPPED = { approved: false, reason: 'The turn was stopped.' } as const;

/** These concern an editor's interface. `usage_update` is how full the context is, not what was spent. */
const IGNORED_UPDATES = new Set<unknown>([
  'available_commands_update',
  'config_option_update',
  'current_mode_update',
  'session_info_update',
  'usage_update',
  'user_message_chunk',
]);

const STOP_REASONS = new Map([
  ['max_tokens', 'it reached its token limit. Ask for less, or start a new conversation'],
  ['max_turn_requests', 'it reached its limit of model calls in one turn. Ask it to go on'],
  ['refusal', 'its model refused to go on. Reword the request'],
  ['cancelled', 'it cancelled the turn by itself. Try again'],
]);

const STOP_CODES = new Map<string | undefined, ExecutionErrorCode>([
  ['max_tokens', 'OUTPUT_TRUNCATED'],
  ['refusal', 'MODEL_REFUSED'],
]);

type TurnHandle = Pick<Turn, 'ask' | 'emit' | 'requestApproval' | 'signal'>;

/** Turns the messages of one turn into events. It takes any input, and none of its methods rejects. */
export class Translator {
  readonly #failure = Promise.withResolvers<ProtocolError>();
  /** Resolves if the turn has to be stopped, with the error that it fails with. */
  readonly failed = this.#failure.promise;
  readonly #over = new AbortController();
  readonly #turn: TurnHandle;
  readonly #dialect: Dialect;
  readonly #calls: ToolCalls;
  #error: ProtocolError | undefined;
  #usage: Usage | undefined;
  #messageCount = 1;
  #messageId = 'message-1';
  #nativeMessageId: unknown;
  #inMessage = false;
  #silent = true;
  /** Why the latest model call failed, until the model is heard from again. */
  #retried: ProtocolError | undefined;

  constructor(turn: TurnHandle, host: FileHost, dialect: Dialect) {
    this.#turn = turn;
    this.#dialect = dialect;
    this.#calls = new ToolCalls({ turn, host, dialect, fail: (error) => this.#fail(error) });
  }

  onNotification(method: string, params: unknown): void | Promise<void> {
    try {
      const report = this.#dialect.readNotification?.(method, params);
      if (report) return this.#onReport(report);
      if (method === 'session/update') return this.#onUpdate(field(params, 'update'));
      // The protocol has a client pass over the extensions that it does not know.
      if (!method.startsWith('_')) return this.#skip(method);
    } catch (error) {
      return this.#skip(unreadable(method, error));
    }
  }

  /** The reply to a request that asks the user questions, and `undefined` for any other request. */
  onQuestions(method: string, params: unknown): Promise<object> | undefined {
    try {
      const asked = this.#dialect.readQuestions?.(method, params);
      if (!asked) return undefined;
      void this.#beforeCall();
      return this.#turn.ask(asked.questions, { signal: this.#over.signal }).then(asked.reply);
    } catch (error) {
      return this.#skip(unreadable('question', error)).then(() => CANCELLED);
    }
  }

  /** The reply to a permission request. No option that outlasts the call is ever chosen. */
  async onPermissionRequest(params: unknown): Promise<object> {
    try {
      const { toolCall, options } = PermissionRequest.parse(params);
      const pick = (kind: string): object | undefined => {
        const option = options.find((offered) => offered.kind === kind);
        return option && { outcome: { outcome: 'selected', optionId: option.optionId } };
      };
      if (!pick('allow_once')) {
        await this.#skip('a permission request with no option to allow it once, which was refused');
        return pick('reject_once') ?? CANCELLED;
      }
      if (!this.#dialect.asksOutOfOrder) void this.#beforeCall();
      const approval = await this.#calls.approve(toolCall);
      if (this.#turn.signal.aborted || this.#error) return CANCELLED;
      if (approval.approved) return pick('allow_once') ?? CANCELLED;
      return { ...(pick('reject_once') ?? CANCELLED), _meta: { reason: approval.reason } };
    } catch (error) {
      await this.#skip(`${unreadable('permission request', error)}, which was refused`);
      return CANCELLED;
    }
  }

  /** Takes the reply to the prompt, if one came, and gives the error if it does not show success. */
  async finish(reply: unknown): Promise<ProtocolError | undefined> {
    this.#over.abort();
    const usage = this.#dialect.readUsage?.(reply);
    if (usage) await this.#turn.emit({ type: 'usage.updated', data: usage });
    await this.#calls.finish().catch((error) => this.#skip(unreadable('tool call', error)));
    if (this.#error || this.#turn.signal.aborted) return this.#error;
    if (this.#retried) return this.#retried;
    const stopReason = PromptEnded.safeParse(reply).data?.stopReason.slice(0, 100);
    const cause = this.#causeOfStop(stopReason);
    if (!cause) return undefined;
    const code = STOP_CODES.get(stopReason) ?? 'PROVIDER_ERROR';
    return new ProtocolError(code, `${this.#dialect.name} did not finish the turn: ${cause}.`, {
      details: stopReason === undefined ? undefined : { stopReason },
    });
  }

  #causeOfStop(stopReason: string | undefined): string | undefined {
    if (stopReason === undefined) return 'its reply has no stop reason. Check its version';
    if (stopReason !== 'end_turn') return STOP_REASONS.get(stopReason) ?? `it stopped with "${stopReason}"`;
    if (this.#silent && this.#dialect.failsSilently) return 'its model gave no usable reply. Try again';
    return undefined;
  }

  #onUpdate(update: unknown): void | Promise<void> {
    const type = field(update, 'sessionUpdate');
    switch (type) {
      case 'agent_message_chunk':
        return this.#onChunk('output.text.delta', update);
      case 'agent_thought_chunk':
        return this.#onChunk('output.reasoning.delta', update);
      case 'tool_call':
      case 'tool_call_update':
        return this.#onToolCall(type, update).catch((error) => this.#skip(unreadable(type, error)));
      case 'plan':
        return this.#turn.emit(planEvent(field(update, 'entries')));
      case 'notice': {
        const { title, description } = Notice.parse(update);
        return this.#notice('HARNESS_WARNING', description ? `${title}: ${description}` : title);
      }
      default:
        if (IGNORED_UPDATES.has(type)) return;
        return this.#skip(typeof type === 'string' ? `an update of type ${type}` : 'an update with no type');
    }
  }

  #onChunk(type: 'output.text.delta' | 'output.reasoning.delta', update: unknown): void | Promise<void> {
    const text = field(field(update, 'content'), 'text');
    if (typeof text !== 'string') return this.#skip('a chunk that is not text');
    if (text === '') return;
    this.#retried = undefined;
    if (type === 'output.text.delta') {
      const nativeId = field(update, 'messageId') ?? this.#nativeMessageId;
      if (nativeId !== this.#nativeMessageId) void this.#endMessage();
      this.#nativeMessageId = nativeId;
      this.#inMessage = true;
      this.#silent = false;
    }
    return this.#turn.emit({ type, data: { messageId: this.#messageId, text } });
  }

  async #onToolCall(type: string, update: unknown): Promise<void> {
    const call = ToolCallUpdate.parse(update);
    if (type === 'tool_call') await this.#beforeCall();
    else if (!this.#calls.expects(call.toolCallId)) return;
    await this.#calls.update(call);
  }

  #beforeCall(): void | Promise<void> {
    this.#silent = false;
    this.#retried = undefined;
    return this.#inMessage ? this.#endMessage() : this.#nextMessage();
  }

  #endMessage(): void | Promise<void> {
    if (!this.#inMessage) return;
    const messageId = this.#messageId;
    this.#nextMessage();
    return this.#turn.emit({ type: 'output.text.done', data: { messageId } });
  }

  #nextMessage(): void {
    this.#inMessage = false;
    this.#messageId = `message-${++this.#messageCount}`;
  }

  async #onReport(report: Report): Promise<void> {
    if ('events' in report) {
      for (const event of report.events) await this.#turn.emit(event);
    } else if ('thought' in report) {
      await this.#onChunk('output.reasoning.delta', { content: { text: report.thought } });
    } else if ('spent' in report) {
      this.#usage = sum(this.#usage, report.spent);
      await this.#turn.emit({ type: 'usage.updated', data: this.#usage });
    } else if ('ask' in report) {
      // Further messages must be read while a person decides.
      report
        .ask(async (call) => {
          const approval = await this.#calls.approve(call);
          return this.#turn.signal.aborted || this.#error ? STOPPED : approval;
        })
        .catch((cause) => this.#fail(new ProtocolError('PROVIDER_ERROR', `A call got no answer: ${cause}`)));
    } else if ('compacted' in report) {
      await this.#notice('CONTEXT_COMPACTED', `${this.#dialect.name} replaced older turns with a summary.`);
    } else if ('retry' in report) {
      this.#retried = report.failure;
      await this.#endMessage();
      await this.#notice('MODEL_RETRY', `Retrying the model call: ${report.retry}`);
    } else this.#fail(report.failure);
  }

  #fail(error: ProtocolError): void {
    this.#error ??= error;
    this.#failure.resolve(error);
  }

  #notice(code: string, message: string): Promise<void> {
    return this.#turn.emit({ type: 'notice', data: { code, message: clip(message, 2000) } });
  }

  #skip(what: string): Promise<void> {
    return this.#turn.emit({ type: 'notice', data: skipped(this.#dialect.name, what) });
  }
}

export function planEvent(entries: unknown): ProviderEvent {
  const steps = PlanEntries.parse(entries).map(({ content, status }) => ({ text: content, status }));
  return { type: 'plan.updated', data: { steps } };
}

export function noticeReport(code: string, message: string): Report {
  return { events: [{ type: 'notice', data: { code, message: clip(message, 2000) } }] };
}

function sum(before: Usage | undefined, spent: Usage): Usage {
  const total = { inputTokens: 0, outputTokens: 0, ...before };
  for (const [key, count] of Object.entries(spent) as [keyof Usage, number][]) {
    total[key] = Math.min((total[key] ?? 0) + count, Number.MAX_SAFE_INTEGER);
  }
  return total;
}

function unreadable(what: string, error: unknown): string {
  return error instanceof z.ZodError ? `a malformed ${what}` : `${what}: ${error}`;
}
