import type { SessionConfig, Turn } from '@harness-runtime/core';
import { type Json, ProtocolError } from '@harness-runtime/protocol';
import { skipped } from '../shared/harness-process.ts';
import { modelError } from '../shared/model-error.ts';
import { controlAnswer, controlRefusal, controlRequest } from './control.ts';
import { NAME } from './entry.ts';
import { failureAmong } from './mcp-servers.ts';
import { type Message, MessageSchema, PermissionRequestSchema, UserBlockSchema } from './messages.ts';
import { ModelOutput } from './model-output.ts';
import { ToolCalls } from './tool-calls.ts';
import type { Place } from './tools.ts';

const MAX_RETRY_DELAY_MS = 30_000;

export type Outcome =
  { error: ProtocolError } | { result: Json | undefined; lastEntryId: string | undefined };

/** Turns the messages of one turn into events and actions, and answers through `send`. It owns no process. */
export class Translator {
  readonly #turn: Turn;
  readonly #send: (message: object) => void;
  readonly #config: SessionConfig;
  readonly #toolCalls: ToolCalls;
  readonly #output: ModelOutput;
  readonly #requests = new Map<string, AbortController>();
  /** The call that started each subagent, for a request that overtakes the subagent's own message. */
  readonly #parentCalls = new Map<string | undefined, string | undefined>();
  #begun = false;
  #lastEntryId: string | undefined;
  #failure: ProtocolError | undefined;

  constructor(turn: Turn, place: Place, send: (message: object) => void, config: SessionConfig = {}) {
    this.#config = config;
    this.#turn = turn;
    this.#send = send;
    this.#toolCalls = new ToolCalls(turn, place, config);
    this.#output = new ModelOutput(turn, this.#toolCalls);
  }

  /** Gives the outcome with the last message of the turn. Never waits for a person. */
  async handle(raw: Record<string, unknown>): Promise<Outcome | undefined> {
    const message = MessageSchema.safeParse(raw).data;
    if (message?.type === 'result') return this.#onResult(message);
    if (message) await this.#dispatch(message);
    else
      await this.#skip(typeof raw.type === 'string' ? `a message of type ${raw.type}` : 'a typeless message');
    return undefined;
  }

  /** A prompt that is still queued would survive an interrupt, so this waits until the turn has begun. */
  interrupt(): void {
    if (this.#begun) this.#send(controlRequest('interrupt'));
  }

  /** For a turn that ends with no result. */
  abandon(): Promise<void> {
    return this.#output.reportUsage();
  }

  async #dispatch(message: Message): Promise<void> {
    switch (message.type) {
      case 'stream_event':
        return this.#output.onStreamEvent(message);
      case 'assistant':
      case 'user':
        if (!message.parent_tool_use_id) this.#lastEntryId = message.uuid;
        return message.type === 'user' ? this.#onUser(message) : this.#output.onAssistant(message);
      case 'system':
        return this.#onSystem(message);
      case 'control_request':
        return this.#onRequest(message);
      case 'control_cancel_request':
        return this.#requests.get(message.request_id)?.abort();
    }
  }

  async #onUser({ message: { content }, tool_use_result }: Message<'user'>): Promise<void> {
    if (typeof content === 'string') return;
    for (const item of content) {
      const block = UserBlockSchema.safeParse(item).data;
      if (!block) await this.#skip('a block of a tool result');
      else if (block.type === 'tool_result') await this.#toolCalls.complete(block, tool_use_result);
    }
  }

  async #onSystem(message: Message<'system'>): Promise<void> {
    if (message.subtype === 'init') {
      this.#begun = true;
      // A server may have gone since the last turn.
      this.#failure ??= failureAmong(this.#config.mcpServers ?? {}, message.mcp_servers ?? []);
      if (this.#turn.signal.aborted || this.#failure) this.interrupt();
    } else if (message.subtype === 'task_started' && message.task_id) {
      this.#parentCalls.set(message.task_id, message.tool_use_id);
    } else if (message.subtype === 'api_retry') {
      await this.#onRetry(message);
    } else if (message.subtype === 'compact_boundary') {
      const text = `${NAME} replaced the earlier history with a summary, to fit the model's context.`;
      await this.#turn.emit({ type: 'notice', data: { code: 'CONTEXT_COMPACTED', message: text } });
    }
  }

  async #onRetry(retry: Message<'system'>): Promise<void> {
    const { error_status: status, error = 'unknown', attempt = '?', max_retries = '?' } = retry;
    if (status === 401 || status === 403 || (retry.retry_delay_ms ?? 0) > MAX_RETRY_DELAY_MS) {
      this.#failure ??= modelError(status, error);
      return this.interrupt();
    }
    const cause = status === undefined ? 'could not be reached' : `answered ${status} (${error})`;
    const message = `The model endpoint ${cause}. Retry ${attempt} of ${max_retries}.`;
    await this.#turn.emit({ type: 'notice', data: { code: 'MODEL_RETRY', message } });
  }

  async #onRequest({ request_id: requestId, request: raw }: Message<'control_request'>): Promise<void> {
    const request = PermissionRequestSchema.safeParse(raw).data;
    if (!request) {
      this.#send(controlRefusal(requestId));
      return this.#skip('a request, which was refused');
    }
    const parentCallId = this.#parentCalls.get(request.agent_id);
    await this.#toolCalls.start(request.tool_use_id, request.tool_name, request.input, parentCallId);
    const withdrawal = new AbortController();
    this.#requests.set(requestId, withdrawal);
    const { answer } = await this.#toolCalls.requestPermission(request, withdrawal.signal);
    void answer.then((permission) => {
      this.#requests.delete(requestId);
      if (withdrawal.signal.aborted) return;
      // A plain denial would send the model on to its next call while the turn is being stopped.
      if (this.#turn.signal.aborted) this.interrupt();
      else this.#send(controlAnswer(requestId, permission));
    });
  }

  async #onResult(message: Message<'result'>): Promise<Outcome> {
    await this.#output.onResult(message);
    const error = this.#failure ?? errorOf(message);
    return error ? { error } : { result: message.structured_output, lastEntryId: this.#lastEntryId };
  }

  #skip(what: string): Promise<void> {
    return this.#turn.emit({ type: 'notice', data: skipped(NAME, what) });
  }
}

/** A failed model call has the subtype `success`, so `is_error` decides. */
function errorOf(result: Message<'result'>): ProtocolError | undefined {
  const { subtype, is_error, terminal_reason, api_error_status } = result;
  if (subtype === 'success' && !is_error) return undefined;
  const said = (result.errors?.join('\n') || result.result || subtype).slice(0, 2000);
  if (terminal_reason === 'api_error' || api_error_status !== undefined) {
    return modelError(api_error_status, said);
  }
  if (subtype === 'error_max_structured_output_retries') {
    return new ProtocolError('OUTPUT_INVALID', `The model's output did not fit outputSchema. ${said}`);
  }
  return new ProtocolError('PROVIDER_ERROR', `${NAME} failed the turn: ${said}`);
}
