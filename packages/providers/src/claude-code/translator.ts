import type { SessionConfig, Turn } from '@harness-runtime/core';
import type { Json, ProtocolError } from '@harness-runtime/protocol';
import { skipped } from '../shared/harness-process.ts';
import { modelError } from '../shared/model-error.ts';
import { controlAnswer, controlRefusal, controlRequest } from './control.ts';
import { NAME } from './entry.ts';
import { denyTool, HeldReports } from './hooks.ts';
import { failureAmong } from './mcp-servers.ts';
import {
  HookCallSchema,
  type Message,
  MessageSchema,
  type PermissionRequest,
  PermissionRequestSchema,
  UserBlockSchema,
} from './messages.ts';
import { ModelOutput } from './model-output.ts';
import { errorOf, isKeyRefusedAgain, noticeOf } from './status.ts';
import { type Permission, ToolCalls } from './tool-calls.ts';
import { BOOKKEEPING_TOOLS, type Place } from './tools.ts';
import type { OwnMaterial } from './unasked.ts';

/** What outlasts a turn. */
export interface SessionState extends OwnMaterial {
  reports: HeldReports;
}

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
  readonly #reports: HeldReports;
  #workflowCall: string | undefined;
  #begun = false;
  /** Claude Code prompts itself when a background subagent reports, so a busy one may give further results. */
  #isBusy = false;
  #isPrompted = false;
  #hasResult = false;
  #structuredOutput: Json | undefined;
  #lastEntryId: string | undefined;
  #failure: ProtocolError | undefined;

  constructor(
    turn: Turn,
    place: Place,
    send: (message: object) => void,
    config: SessionConfig = {},
    session: SessionState = { sessionId: 'none', skillNames: [], reports: new HeldReports() },
  ) {
    this.#reports = session.reports;
    this.#config = config;
    this.#turn = turn;
    this.#send = send;
    this.#toolCalls = new ToolCalls(turn, place, config, session);
    this.#output = new ModelOutput(turn, this.#toolCalls);
  }

  /** Gives the outcome with the last message of the turn. Never waits for a person. */
  async handle(raw: Record<string, unknown>): Promise<Outcome | undefined> {
    const message = MessageSchema.safeParse(raw).data;
    if (message) await this.#dispatch(message);
    else
      await this.#skip(typeof raw.type === 'string' ? `a message of type ${raw.type}` : 'a typeless message');
    if (!this.#hasResult || (this.#isBusy && !this.#failure)) return undefined;
    await this.#output.reportFinalUsage();
    if (this.#failure) return { error: this.#failure };
    return { result: this.#structuredOutput, lastEntryId: this.#lastEntryId };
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
      case 'result':
        return this.#onResult(message);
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
    } else if (message.subtype === 'session_state_changed') {
      this.#isBusy = message.state !== 'idle';
    } else if (message.subtype === 'task_started' && message.task_id && message.tool_use_id) {
      this.#parentCalls.set(message.task_id, message.tool_use_id);
      if (message.task_type === 'local_workflow') this.#workflowCall = message.tool_use_id;
      if (
        message.task_type === 'local_workflow' ||
        (message.task_type === 'local_agent' && message.is_backgrounded)
      )
        this.#toolCalls.awaitReport(message.tool_use_id);
    } else if (message.subtype === 'task_notification' && message.tool_use_id) {
      await this.#toolCalls.onReport(
        message.tool_use_id,
        message.status === 'completed',
        message.summary ?? '',
      );
    } else if (message.subtype === 'api_retry' && isKeyRefusedAgain(message)) {
      this.#failure ??= modelError(message.error_status, message.error ?? 'unknown');
      this.interrupt();
    } else {
      const data = noticeOf(message);
      if (data) await this.#turn.emit({ type: 'notice', data });
    }
  }

  async #onRequest({ request_id: requestId, request: raw }: Message<'control_request'>): Promise<void> {
    const request = PermissionRequestSchema.safeParse(raw).data;
    if (request) return this.#judge(requestId, request, (permission) => permission);
    const hook = HookCallSchema.safeParse(raw).data?.input;
    if (!hook) {
      this.#send(controlRefusal(requestId));
      return this.#skip('a request, which was refused');
    }
    if (hook.hook_event_name === 'UserPromptSubmit') {
      this.#isPrompted = true;
      const answer = this.#turn.signal.aborted ? this.#reports.hold(hook) : this.#reports.release();
      return this.#send(controlAnswer(requestId, answer));
    }
    if (hook.hook_event_name === 'PostToolUse' || hook.hook_event_name === 'PostToolUseFailure') {
      this.#send(controlAnswer(requestId, {}));
      if (!this.#isOfWorkflow(hook)) return;
      const { tool_use_id, tool_response, error } = hook;
      const content = error ?? JSON.stringify(tool_response ?? '');
      const is_error = hook.hook_event_name === 'PostToolUseFailure';
      return this.#toolCalls.complete({ tool_use_id, is_error, content }, tool_response);
    }
    if (hook.hook_event_name !== 'PreToolUse' || BOOKKEEPING_TOOLS.has(hook.tool_name))
      return this.#send(controlAnswer(requestId, {}));
    // An approval is no decision here, so that the project's own hooks can still refuse the call.
    return this.#judge(requestId, { ...hook, input: hook.tool_input }, (permission) =>
      permission.behavior === 'deny' ? denyTool(permission.message) : {},
    );
  }

  async #judge(
    requestId: string,
    request: PermissionRequest,
    answerOf: (permission: Permission) => object,
  ): Promise<void> {
    const isOfWorkflow = this.#isOfWorkflow(request);
    const parentCallId = isOfWorkflow ? this.#workflowCall : this.#parentCalls.get(request.agent_id);
    await this.#toolCalls.start(request.tool_use_id, request.tool_name, request.input, parentCallId);
    const withdrawal = new AbortController();
    this.#requests.set(requestId, withdrawal);
    const { answer } = await this.#toolCalls.requestPermission(request, withdrawal.signal);
    void answer.then(async (permission) => {
      this.#requests.delete(requestId);
      if (withdrawal.signal.aborted) return;
      if (isOfWorkflow && permission.behavior === 'deny')
        await this.#toolCalls.complete({
          tool_use_id: request.tool_use_id,
          is_error: true,
          content: permission.message,
        });
      // A plain denial would send the model on to its next call while the turn is being stopped.
      if (this.#turn.signal.aborted) this.interrupt();
      else this.#send(controlAnswer(requestId, answerOf(permission)));
    });
  }

  /** A workflow's agents are no tasks of their own, and their messages are not passed on. */
  #isOfWorkflow({ agent_id }: { agent_id?: string | undefined }): boolean {
    return this.#workflowCall !== undefined && agent_id !== undefined && !this.#parentCalls.has(agent_id);
  }

  async #onResult(message: Message<'result'>): Promise<void> {
    // This ends a prompt of Claude Code's own, which was held back just before the execution began.
    if (message.origin && !this.#isPrompted) return;
    await this.#output.onResult(message);
    this.#hasResult = true;
    this.#structuredOutput = message.structured_output ?? this.#structuredOutput;
    this.#failure ??= errorOf(message);
    // Background subagents would go on calling the model.
    if (this.#failure && this.#isBusy) this.interrupt();
  }

  #skip(what: string): Promise<void> {
    return this.#turn.emit({ type: 'notice', data: skipped(NAME, what) });
  }
}
