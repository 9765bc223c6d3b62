import type { ProviderEvent, SessionConfig, SessionHost } from '@harness-runtime/core';
import { type EventData, ProtocolError, type Question, type ToolCall } from '@harness-runtime/protocol';
import { z } from 'zod';
import { skipped } from '../shared/harness-process.ts';
import { withoutSecrets } from '../shared/mcp-secrets.ts';
import { SPAWN_TOOL } from './gated-calls.ts';
import * as Message from './messages.ts';
import { IGNORED_ITEMS, IGNORED_NOTIFICATIONS, UNGOVERNED_ITEMS } from './noise.ts';
import { unwrapCommand } from './shell-command.ts';
import { onlyReads } from './skill-reads.ts';
import { Subagents } from './subagents.ts';
import { commandCall, isAbout, mcpCall, mcpOutput, patchCall } from './tool-calls.ts';
import { causeOf } from './turn-error.ts';
import type { UsageMeter } from './usage.ts';

interface OpenCall {
  call: ToolCall;
  diff?: string;
  parentCallId?: string;
  asked?: true;
  approved?: boolean;
}

type Place = Pick<SessionHost, 'workspace' | 'locate' | 'readFile'>;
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

const COMPACTED = "Codex replaced the earlier history with a summary, to fit the model's context.";

const ITEM_NAMES = { commandExecution: 'a command', fileChange: 'a patch', mcpToolCall: 'an MCP call' };

/** Turns the messages of one execution into events. It does no I/O but looking at a patch's files, and takes any input. */
export class Translator {
  /** Set once the turn has to be stopped, to the error that it fails with. */
  failure: ProtocolError | undefined;
  /** Questions that the model posed without waiting for the answers. */
  readonly openQuestions: Question[] = [];
  /** The subagents that are at work, by thread, with the turn once it is known. */
  readonly runningSubagents = new Map<string, string | undefined>();
  readonly #lastMessages = new Map<string | undefined, string>();
  readonly #session: SessionState;
  readonly #calls = new Map<string, OpenCall>();
  readonly #startedIds = new Set<string>();
  readonly #place: Place;
  readonly #config: SessionConfig;
  readonly #usage: UsageMeter;

  constructor(
    place: Place,
    usage: UsageMeter,
    config: SessionConfig = {},
    session: SessionState = { subagents: new Subagents(''), skillPaths: [], hasServers: false },
  ) {
    this.#session = session;
    this.#place = place;
    this.#config = config;
    this.#usage = usage;
  }

  /** Never rejects. */
  async translate(method: string, params: unknown): Promise<Events> {
    try {
      return this.#attributed(threadOf(params), await this.#translate(method, params));
    } catch (error) {
      return [skip(error instanceof z.ZodError ? `a malformed ${method}` : `${method}: ${error}`)];
    }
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
    const call = await commandCall(request.itemId, request, this.#place);
    const command = unwrapCommand(request.command);
    const opensSkill = await onlyReads(this.#session.skillPaths, command, request.cwd, this.#place);
    return { call, events: this.#attributed(threadOf(params), [this.#start({ call })]), opensSkill };
  }

  /** For a call that the gate holds. */
  gatedCallStarted(threadId: string | undefined, call: ToolCall): Events {
    return this.#attributed(threadId, [this.#start({ call, asked: true })]);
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
  #attributed(threadId: string | undefined, events: Events): Events {
    const parentCallId = this.#session.subagents.parentCallOf(threadId);
    if (!parentCallId) return events;
    return events.map((event) => {
      if (!/^(output|tool|plan)\./.test(event.type)) return event;
      const open = event.type === 'tool.started' && this.#calls.get(event.data.callId);
      if (open) open.parentCallId = parentCallId;
      return { ...event, data: { parentCallId, ...event.data } } as ProviderEvent;
    });
  }

  #translate(method: string, params: unknown): Events | Promise<Events> {
    switch (method) {
      case 'item/agentMessage/delta':
        return [delta('output.text.delta', params)];
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
        return [delta('output.reasoning.delta', params)];
      case 'item/reasoning/summaryPartAdded': {
        const { itemId, summaryIndex } = Message.SummaryPart.parse(params);
        return summaryIndex > 0 ? [delta('output.reasoning.delta', { itemId, delta: '\n\n' })] : [];
      }
      case 'item/commandExecution/outputDelta': {
        const { itemId: callId, delta: text } = Message.Delta.parse(params);
        if (this.#calls.get(callId)?.approved) return [{ type: 'tool.output.delta', data: { callId, text } }];
        return this.#ranUnasked('a command');
      }
      case 'item/started':
      case 'item/completed':
        return this.#item(params, method === 'item/completed');
      case 'turn/plan/updated':
        return [plan(params)];
      case 'thread/tokenUsage/updated': {
        const { total, last } = Message.TokenUsage.parse(params).tokenUsage;
        const data = this.#usage.add(threadOf(params), total, last);
        return data ? [{ type: 'usage.updated', data }] : [];
      }
      case 'error':
        return this.#error(Message.ErrorReport.parse(params));
      case 'warning':
        return [
          notice(
            'HARNESS_WARNING',
            withoutSecrets(Message.Warning.parse(params).message, this.#config.mcpServers ?? {}),
          ),
        ];
      default:
        return IGNORED_NOTIFICATIONS.has(method) ? [] : [skip(method)];
    }
  }

  async #item(params: unknown, completed: boolean): Promise<Events> {
    const { type } = Message.ItemType.parse(params).item;
    if (IGNORED_ITEMS.has(type)) return [];
    if (UNGOVERNED_ITEMS.has(type)) return this.#ranUnasked(`its ${type} tool`);
    const item = Message.Item.safeParse(params).data?.item;
    if (!item) return [skip(`an item of type ${type}`)];
    switch (item.type) {
      case 'agentMessage':
        if (completed) this.#lastMessages.set(threadOf(params), item.text);
        return completed ? this.#message(item) : [];
      case 'contextCompaction':
        return completed ? [notice('CONTEXT_COMPACTED', COMPACTED)] : [];
      case 'imageView':
      case 'webSearch':
        if (!this.#calls.get(item.id)?.approved) return this.#ranUnasked(`its ${item.type} tool`);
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
    if (!this.#startedIds.has(callId)) return this.#ranUnasked('a subagent');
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

  #message({ id, text, questions }: Extract<Message.Item, { type: 'agentMessage' }>): Events {
    for (const { title, options } of questions ?? []) {
      this.openQuestions.push({
        id: `question-${this.openQuestions.length + 1}`,
        text: title,
        ...(options && { options: options.map((label) => ({ label })) }),
      });
    }
    return [{ type: 'output.text.done', data: { messageId: id, text } }];
  }

  async #describe(item: ToolItem): Promise<OpenCall> {
    if (item.type === 'fileChange') return patchCall(item.id, item.changes, this.#place);
    if (item.type === 'mcpToolCall') return { call: mcpCall(item) };
    return { call: await commandCall(item.id, item, this.#place) };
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
    if (ran && !open.approved) this.#ranUnasked(ITEM_NAMES[item.type]);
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

  #error({ error, willRetry }: z.infer<typeof Message.ErrorReport>): Events {
    // A final error comes again with the end of the turn.
    return willRetry ? [notice('MODEL_RETRY', `Retrying the model call: ${causeOf(error)}`)] : [];
  }

  #ranUnasked(what: string): Events {
    this.failure ??= new ProtocolError(
      'PROVIDER_ERROR',
      `Codex ran ${what} without approval, so the turn was stopped. Use the tested version (harness install codex), and look for rules in /etc/codex and in .codex/rules of the conversation's home.`,
    );
    return [];
  }
}

export function threadOf(params: unknown): string | undefined {
  return Message.OfThread.safeParse(params).data?.threadId;
}

function delta(type: 'output.text.delta' | 'output.reasoning.delta', params: unknown): ProviderEvent {
  const { itemId: messageId, delta: text } = Message.Delta.parse(params);
  return { type, data: { messageId, text } };
}

function plan(params: unknown): ProviderEvent {
  const steps = Message.Plan.parse(params).plan.map(({ step, status }) => ({
    text: step,
    status: status === 'inProgress' ? ('in_progress' as const) : status,
  }));
  return { type: 'plan.updated', data: { steps } };
}

function notice(code: string, message: string): ProviderEvent {
  return { type: 'notice', data: { code, message } };
}

export function skip(what: string): ProviderEvent {
  return { type: 'notice', data: skipped('Codex', what) };
}
