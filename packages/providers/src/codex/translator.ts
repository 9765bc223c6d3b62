import { join } from 'node:path';
import type { ProviderEvent, SessionConfig, SessionHost } from '@harness-runtime/core';
import { ProtocolError, type Question, type ToolCall } from '@harness-runtime/protocol';
import { z } from 'zod';
import { skipped } from '../shared/harness-process.ts';
import { withoutSecrets } from '../shared/mcp-secrets.ts';
import { SKILLS_FOLDER } from './config.ts';
import * as Message from './messages.ts';
import { IGNORED_ITEMS, IGNORED_NOTIFICATIONS, UNGOVERNED_ITEMS } from './noise.ts';
import { unwrapCommand } from './shell-command.ts';
import { onlyReads } from './skill-reads.ts';
import { commandCall, isAbout, mcpCall, mcpOutput, patchCall } from './tool-calls.ts';
import { causeOf, isWorthRetrying, turnFailure } from './turn-error.ts';
import type { UsageMeter } from './usage.ts';

interface OpenCall {
  call: ToolCall;
  diff?: string;
  asked?: true;
  approved?: boolean;
}

type Place = Pick<SessionHost, 'workspace' | 'home' | 'locate'>;
type Events = ProviderEvent[];
type ToolItem = Exclude<Message.Item, { type: 'agentMessage' }>;

const ITEM_NAMES = { commandExecution: 'a command', fileChange: 'a patch', mcpToolCall: 'an MCP call' };

/** Turns the messages of one execution into events. It does no I/O but `locate`, and takes any input. */
export class Translator {
  /** Set once the turn has to be stopped, to the error that it fails with. */
  failure: ProtocolError | undefined;
  /** Questions that the model posed without waiting for the answers. */
  readonly openQuestions: Question[] = [];
  readonly #calls = new Map<string, OpenCall>();
  readonly #startedIds = new Set<string>();
  readonly #place: Place;
  readonly #config: SessionConfig;
  readonly #usage: UsageMeter;

  constructor(place: Place, usage: UsageMeter, config: SessionConfig = {}) {
    this.#place = place;
    this.#config = config;
    this.#usage = usage;
  }

  /** Never rejects. */
  async translate(method: string, params: unknown): Promise<Events> {
    try {
      return await this.#translate(method, params);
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
    const folder = this.#config.skills?.length && join(this.#place.home, SKILLS_FOLDER);
    const opensSkill =
      !!folder && (await onlyReads(folder, unwrapCommand(request.command), request.cwd, this.#place));
    return { call, events: [this.#start({ call })], opensSkill };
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
        const data = this.#usage.add(total, last);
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
    if (item.type === 'agentMessage') return completed ? this.#message(item) : [];
    // With no server, this is a look at an empty list of resources.
    if (item.type === 'mcpToolCall' && Object.keys(this.#config.mcpServers ?? {}).length === 0) return [];
    if (completed) return this.#complete(item);
    if (item.type === 'commandExecution') return [];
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
    if (!willRetry) return [];
    if (isWorthRetrying(error)) return [notice('MODEL_RETRY', `Retrying the model call: ${causeOf(error)}`)];
    this.failure ??= turnFailure(error);
    return [];
  }

  #ranUnasked(what: string): Events {
    this.failure ??= new ProtocolError(
      'PROVIDER_ERROR',
      `Codex ran ${what} without approval, so the turn was stopped. Use the tested version (harness install codex), and look for rules in /etc/codex and in .codex/rules of the conversation's home.`,
    );
    return [];
  }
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
