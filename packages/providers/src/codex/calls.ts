import type { ProviderEvent, SessionConfig, SessionHost } from '@harness-runtime/core';
import { type EventData, ProtocolError, type ToolCall } from '@harness-runtime/protocol';
import { SPAWN_TOOL } from './gated-calls.ts';
import * as Message from './messages.ts';
import { unwrapCommand } from './shell-command.ts';
import { onlyReads } from './skill-reads.ts';
import type { Subagents } from './subagents.ts';
import { commandCall, isAbout, mcpCall, mcpOutput, patchCall } from './tool-calls.ts';
import { causeOf } from './turn-error.ts';

interface OpenCall {
  call: ToolCall;
  diff?: string;
  parentCallId?: string;
  asked?: true;
  approved?: boolean;
}

export type FileHost = Pick<SessionHost, 'workspace' | 'locate' | 'readFile'>;
type Events = ProviderEvent[];
type ToolItem = Extract<Message.Item, { type: keyof typeof ITEM_NAMES }>;

/** What outlasts an execution. */
export interface SessionState {
  subagents: Subagents;
  /** The folders and files that a plain read opens with no approval. */
  skillPaths: readonly string[];
  /** Those of a trusted project count too. */
  hasServers: boolean;
}

const ITEM_NAMES = { commandExecution: 'a command', fileChange: 'a patch', mcpToolCall: 'an MCP call' };

/** The tool calls of one execution, from their start through the approval to their end. */
export class Calls {
  /** Set once the turn has to be stopped, to the error that it fails with. */
  failure: ProtocolError | undefined;
  /** The subagents that are at work, by thread, with the turn once it is known. */
  readonly runningSubagents = new Map<string, string | undefined>();
  readonly #lastMessages = new Map<string | undefined, string>();
  readonly #calls = new Map<string, OpenCall>();
  readonly #startedIds = new Set<string>();
  readonly #host: FileHost;
  readonly #config: SessionConfig;
  readonly #session: SessionState;

  constructor(host: FileHost, config: SessionConfig, session: SessionState) {
    this.#host = host;
    this.#config = config;
    this.#session = session;
  }

  /**
   * The call that an approval request is about, and the events that must precede the asking. A command starts
   * here because its item has anything that looks like a secret blanked out, and the request has the real text.
   */
  async callToApprove(
    method: string,
    params: unknown,
  ): Promise<{ call: ToolCall; events: Events; opensSkill?: boolean }> {
    if (method === 'item/fileChange/requestApproval') {
      const open = this.#calls.get(Message.PatchApproval.parse(params).itemId);
      if (open?.call.kind !== 'edit' || open.approved !== undefined) throw new Error('an unknown patch');
      return { call: open.call, events: [] };
    }
    const request = Message.CommandApproval.parse(params);
    const call = await commandCall(request.itemId, request, this.#host);
    const command = unwrapCommand(request.command);
    const opensSkill = await onlyReads(this.#session.skillPaths, command, request.cwd, this.#host);
    return { call, events: this.attributed(Message.threadOf(params), [this.#start({ call })]), opensSkill };
  }

  /** For a call that the gate holds. */
  gatedCallStarted(threadId: string | undefined, call: ToolCall): Events {
    return this.attributed(threadId, [this.#start({ call, asked: true })]);
  }

  /** Codex reports no item for a call that the gate has refused. */
  gatedCallDenied(callId: string): Events {
    return this.#end(callId, 'denied', '');
  }

  /** The call that started a subagent ends with that subagent's first turn. */
  subagentEnded(threadId: string, { status, error }: Message.CompletedTurn): Events {
    this.runningSubagents.delete(threadId);
    const callId = this.#session.subagents.parentCallOf(threadId) ?? '';
    const outcome = status === 'completed' ? 'succeeded' : status === 'interrupted' ? 'cancelled' : 'failed';
    return this.#end(callId, outcome, error ? causeOf(error) : (this.#lastMessages.get(threadId) ?? ''));
  }

  mcpCallToApprove(request: Message.McpApproval): ToolCall {
    const open = [...this.#calls.values()].find(({ call, asked }) => !asked && isAbout(request, call));
    if (!open) throw new Error('an unknown MCP call');
    open.asked = true;
    return open.call;
  }

  decided(callId: string, approved: boolean): void {
    const open = this.#calls.get(callId);
    if (open) open.approved = approved;
    if (approved && open?.call.name === SPAWN_TOOL) this.#session.subagents.expect(callId);
  }

  /** Marks what a subagent did. The events of a call all name the parent that its start named. */
  attributed(threadId: string | undefined, events: Events): Events {
    const parentCallId = this.#session.subagents.parentCallOf(threadId);
    if (!parentCallId) return events;
    return events.map((event) => {
      if (!/^(output|tool|plan)\./.test(event.type)) return event;
      const open = event.type === 'tool.started' && this.#calls.get(event.data.callId);
      if (open) open.parentCallId = parentCallId;
      return { ...event, data: { parentCallId, ...event.data } } as ProviderEvent;
    });
  }

  onOutput(callId: string, text: string): Events {
    if (this.#calls.get(callId)?.approved) return [{ type: 'tool.output.delta', data: { callId, text } }];
    return this.ranUnasked('a command');
  }

  onMessage(threadId: string | undefined, text: string): void {
    this.#lastMessages.set(threadId, text);
  }

  onItem(
    item: Exclude<Message.Item, { type: 'agentMessage' | 'contextCompaction' }>,
    completed: boolean,
  ): Events | Promise<Events> {
    switch (item.type) {
      case 'imageView':
      case 'webSearch':
        if (!this.#calls.get(item.id)?.approved) return this.ranUnasked(`its ${item.type} tool`);
        return completed ? this.#end(item.id, 'succeeded', '') : [];
      case 'subAgentActivity':
        return !completed && item.kind === 'started' ? this.#spawned(item.id, item.agentThreadId) : [];
      case 'collabAgentToolCall':
        return completed && item.tool === 'spawnAgent'
          ? this.#spawned(item.id, item.receiverThreadIds[0])
          : [];
      default:
        return this.#toolItem(item, completed);
    }
  }

  #spawned(callId: string, threadId: string | undefined): Events {
    this.#session.subagents.started(callId, threadId);
    if (!threadId) return this.#end(callId, 'failed', '');
    if (!this.#startedIds.has(callId)) return this.ranUnasked('a subagent');
    if (this.#calls.has(callId) && !this.runningSubagents.has(threadId))
      this.runningSubagents.set(threadId, undefined);
    return [];
  }

  #end(callId: string, status: EventData<'tool.completed'>['status'], output: string): Events {
    const open = this.#calls.get(callId);
    this.#calls.delete(callId);
    const parent = open?.parentCallId && { parentCallId: open.parentCallId };
    return open ? [{ type: 'tool.completed', data: { callId, status, output, ...parent } }] : [];
  }

  async #toolItem(item: ToolItem, completed: boolean): Promise<Events> {
    // With no server, this is a look at an empty list of resources.
    if (item.type === 'mcpToolCall' && !this.#session.hasServers) return [];
    if (completed) return this.#complete(item);
    if (item.type === 'commandExecution' || this.#calls.get(item.id)?.asked) return [];
    return [this.#start(await this.#describe(item))];
  }

  async #describe(item: ToolItem): Promise<OpenCall> {
    if (item.type === 'fileChange') return patchCall(item.id, item.changes, this.#host);
    if (item.type === 'mcpToolCall') return { call: mcpCall(item) };
    return { call: await commandCall(item.id, item, this.#host) };
  }

  #start(open: OpenCall): ProviderEvent {
    if (this.#startedIds.has(open.call.callId)) throw new Error('a tool call with the id of an earlier one');
    this.#startedIds.add(open.call.callId);
    this.#calls.set(open.call.callId, open);
    return { type: 'tool.started', data: open.call };
  }

  async #complete(item: ToolItem): Promise<Events> {
    const known = this.#calls.get(item.id);
    const open = known ?? (await this.#describe(item));
    const events = known ? [] : [this.#start(open)];
    this.#calls.delete(item.id);
    const command = item.type === 'commandExecution' ? item : undefined;
    const succeeded = item.status === 'completed';
    const ran = succeeded || (item.status !== 'declined' && (command?.exitCode ?? -1) >= 0);
    if (ran && !open.approved) this.ranUnasked(ITEM_NAMES[item.type]);
    // Codex also says `declined` of an approved command that it could not start.
    const denied = !ran && !open.approved && (open.approved === false || item.status === 'declined');
    const status = succeeded ? 'succeeded' : denied ? 'denied' : 'failed';
    const output =
      item.type === 'mcpToolCall'
        ? mcpOutput(item, this.#config.mcpServers ?? {})
        : (command?.aggregatedOutput ?? '');
    const diff = succeeded && open.diff !== undefined && { diff: open.diff };
    return [...events, { type: 'tool.completed', data: { callId: item.id, status, output, ...diff } }];
  }

  ranUnasked(what: string): Events {
    this.failure ??= new ProtocolError(
      'PROVIDER_ERROR',
      `Codex ran ${what} without approval, so the turn was stopped. Use the tested version (harness install codex), and look for rules in /etc/codex and in .codex/rules of the conversation's home.`,
    );
    return [];
  }
}
