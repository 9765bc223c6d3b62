import type { Turn } from '@harness-runtime/core';
import type { Usage } from '@harness-runtime/protocol';
import { skipped } from '../shared/harness-process.ts';
import { NAME } from './entry.ts';
import { AssistantBlockSchema, type Message, type ModelUsage } from './messages.ts';
import type { ToolCalls } from './tool-calls.ts';
import { totalUsage, UsageMeter } from './usage.ts';

/** What the model says in one turn, and what that costs. */
export class ModelOutput {
  readonly #turn: Turn;
  readonly #toolCalls: ToolCalls;
  readonly #meter = new UsageMeter();
  /** Model calls whose text came as deltas. Claude Code repeats that text in whole messages. */
  readonly #streamed = new Set<string>();
  #streamingCall = '';
  #messageCount = 0;
  #openMessageId: string | undefined;
  /** Claude Code asks the model to go on with a reply that hit `max_tokens`, so the pieces are one message. */
  #isCut = false;
  readonly #usageOfResults: ModelUsage[] = [];
  #reportedUsage = '';

  constructor(turn: Turn, toolCalls: ToolCalls) {
    this.#turn = turn;
    this.#toolCalls = toolCalls;
  }

  async onStreamEvent({ event, parent_tool_use_id }: Message<'stream_event'>): Promise<void> {
    // Subagents may interleave, so their text is taken from whole messages.
    if (parent_tool_use_id) return;
    const { type, message, content_block, delta, usage } = event;
    if (message) {
      if (!this.#isCut) await this.#closeMessage();
      this.#streamingCall = message.id;
      this.#meter.record(message.id, message.usage);
    } else if (type === 'message_delta') {
      this.#isCut = delta?.stop_reason === 'max_tokens';
      this.#meter.record(this.#streamingCall, usage);
      await this.reportUsage();
    } else if (type === 'message_stop' || (content_block && content_block.type !== 'text')) {
      if (!this.#isCut || content_block?.type === 'tool_use') await this.#closeMessage();
    } else if (delta?.text) {
      this.#isCut = false;
      this.#streamed.add(this.#streamingCall);
      this.#openMessageId ??= this.#newMessageId();
      const data = { messageId: this.#openMessageId, text: delta.text };
      await this.#turn.emit({ type: 'output.text.delta', data });
    } else if (delta?.thinking) {
      this.#streamed.add(this.#streamingCall);
      const data = { messageId: `reasoning-${this.#streamingCall}`, text: delta.thinking };
      await this.#turn.emit({ type: 'output.reasoning.delta', data });
    }
  }

  async onAssistant({ message, parent_tool_use_id: parentCallId }: Message<'assistant'>): Promise<void> {
    // Claude Code words its own errors as messages of this model. The result repeats them.
    if (message.model === '<synthetic>') return;
    const parent = parentCallId ? { parentCallId } : {};
    const isNew = !this.#streamed.has(message.id);
    for (const content of message.content) {
      const block = AssistantBlockSchema.safeParse(content).data;
      if (!block) {
        await this.#turn.emit({ type: 'notice', data: skipped(NAME, 'a block of a model message') });
      } else if (block.type === 'tool_use') {
        await this.#toolCalls.start(block.id, block.name, block.input, parentCallId);
      } else if (isNew && block.type === 'text' && block.text) {
        const data = { messageId: this.#newMessageId(), ...parent };
        await this.#turn.emit({ type: 'output.text.delta', data: { ...data, text: block.text } });
        await this.#turn.emit({ type: 'output.text.done', data });
      } else if (isNew && block.type === 'thinking' && block.thinking) {
        const data = { messageId: `reasoning-${message.id}`, text: block.thinking, ...parent };
        await this.#turn.emit({ type: 'output.reasoning.delta', data });
      }
    }
    this.#meter.record(message.id, message.usage);
    if (parentCallId) await this.reportUsage();
  }

  /** Of the totals in a result, only this one covers subagents and leaves out earlier turns. */
  onResult({ model_usage_since_last_result: byModel = {} }: Message<'result'>): Promise<void> {
    this.#usageOfResults.push(...Object.values(byModel));
    this.#isCut = false;
    return this.#closeMessage();
  }

  reportFinalUsage(): Promise<void> {
    return this.reportUsage(totalUsage(this.#usageOfResults));
  }

  async reportUsage(usage: Usage | undefined = this.#meter.total()): Promise<void> {
    if (!usage || JSON.stringify(usage) === this.#reportedUsage) return;
    this.#reportedUsage = JSON.stringify(usage);
    await this.#turn.emit({ type: 'usage.updated', data: usage });
  }

  #newMessageId(): string {
    return `message-${++this.#messageCount}`;
  }

  async #closeMessage(): Promise<void> {
    const messageId = this.#openMessageId;
    this.#openMessageId = undefined;
    if (messageId) await this.#turn.emit({ type: 'output.text.done', data: { messageId } });
  }
}
