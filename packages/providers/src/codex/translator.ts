import type { ProviderEvent, SessionConfig } from '@harness-runtime/core';
import type { Question } from '@harness-runtime/protocol';
import { z } from 'zod';
import { skipped } from '../shared/harness-process.ts';
import { withoutSecrets } from '../shared/mcp-secrets.ts';
import { Calls, type FileHost, type SessionState } from './calls.ts';
import * as Message from './messages.ts';
import { IGNORED_ITEMS, IGNORED_NOTIFICATIONS, UNGOVERNED_ITEMS } from './noise.ts';
import { Subagents } from './subagents.ts';
import { causeOf } from './turn-error.ts';
import type { UsageMeter } from './usage.ts';

type Events = ProviderEvent[];

const COMPACTED = "Codex replaced the earlier history with a summary, to fit the model's context.";

/** Turns the messages of one execution into events. It does no I/O but looking at a patch's files, and takes any input. */
export class Translator {
  readonly calls: Calls;
  /** Questions that the model posed without waiting for the answers. */
  readonly openQuestions: Question[] = [];
  readonly #config: SessionConfig;
  readonly #usage: UsageMeter;

  constructor(
    host: FileHost,
    usage: UsageMeter,
    config: SessionConfig = {},
    session: SessionState = { subagents: new Subagents(''), skillPaths: [], hasServers: false },
  ) {
    this.calls = new Calls(host, config, session);
    this.#config = config;
    this.#usage = usage;
  }

  /** Never rejects. */
  async translate(method: string, params: unknown): Promise<Events> {
    try {
      return this.calls.attributed(Message.threadOf(params), await this.#translate(method, params));
    } catch (error) {
      return [skip(error instanceof z.ZodError ? `a malformed ${method}` : `${method}: ${error}`)];
    }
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
        return this.calls.onOutput(callId, text);
      }
      case 'item/started':
      case 'item/completed':
        return this.#item(params, method === 'item/completed');
      case 'turn/plan/updated':
        return [plan(params)];
      case 'thread/tokenUsage/updated': {
        const { total, last } = Message.TokenUsage.parse(params).tokenUsage;
        const data = this.#usage.add(Message.threadOf(params), total, last);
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
    if (UNGOVERNED_ITEMS.has(type)) return this.calls.ranUnasked(`its ${type} tool`);
    const item = Message.Item.safeParse(params).data?.item;
    if (!item) return [skip(`an item of type ${type}`)];
    switch (item.type) {
      case 'agentMessage':
        if (completed) this.calls.onMessage(Message.threadOf(params), item.text);
        return completed ? this.#message(item) : [];
      case 'contextCompaction':
        return completed ? [notice('CONTEXT_COMPACTED', COMPACTED)] : [];
      default:
        return this.calls.onItem(item, completed);
    }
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

  #error({ error, willRetry }: z.infer<typeof Message.ErrorReport>): Events {
    // A final error comes again with the end of the turn.
    return willRetry ? [notice('MODEL_RETRY', `Retrying the model call: ${causeOf(error)}`)] : [];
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
