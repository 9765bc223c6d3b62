import type { EventData, EventDraft, ToolCall } from '@harness-runtime/protocol';
import { limitExceeded } from '../errors.ts';
import { newId } from '../ids.ts';
import { MAX_EVENT_LENGTH, MAX_MESSAGE_LENGTH, MAX_OPEN_ITEMS } from '../limits.ts';
import type { ProviderEvent } from '../provider.ts';
import { clip, head } from '../text.ts';
import { type DeltaDraft, type EventWriter, MAX_DELTA_LENGTH } from './event-writer.ts';
import { parseProviderEvent } from './provider-events.ts';

type Message = EventData<'output.text.done'>;

export interface TurnOutputOptions {
  executionId: string;
  writer: EventWriter;
  maxSteps: number | undefined;
  maxOutputLength: number;
}

/** Turns what a provider emits into a well-formed log within the limits. Its methods throw to fail the turn. */
export class TurnOutput {
  readonly #options: TurnOutputOptions;
  readonly #messages = new Map<string, Message>();
  /** The parent of each call that has not completed. */
  readonly #calls = new Map<string, string | undefined>();
  #steps = 0;
  #length = 0;

  /** The last message of the agent itself, once it is over. */
  lastMessage: Message | undefined;

  constructor(options: TurnOutputOptions) {
    this.#options = options;
  }

  record(emitted: ProviderEvent): Promise<void> {
    const event = parseProviderEvent(emitted);
    switch (event.type) {
      case 'output.text.delta':
        return this.#addText(event.data);
      case 'output.text.done': {
        const { text = '', ...message } = event.data;
        if (!this.#messages.has(message.messageId)) this.#addText({ ...message, text });
        return this.#endMessage(message.messageId);
      }
      case 'output.reasoning.delta':
        return this.#writeDelta(event);
      case 'tool.started':
        return this.#calls.has(event.data.callId) ? this.#skip(event) : this.#startCall(event.data);
      case 'tool.output.delta':
        return this.#calls.has(event.data.callId) ? this.#writeDelta(event) : this.#skip(event);
      case 'tool.completed': {
        if (!this.#calls.has(event.data.callId)) return this.#skip(event);
        const written = this.#write(event);
        this.#calls.delete(event.data.callId);
        return written;
      }
      case 'artifact.created': {
        const { executionId } = this.#options;
        const { metadata = {}, ...described } = event.data;
        const data = {
          id: newId('art'),
          executionId,
          ...described,
          metadata,
          createdAt: new Date().toISOString(),
        };
        return this.#write({ type: event.type, data });
      }
      default:
        return this.#write(event);
    }
  }

  /** So that a call is logged and counted even when its provider asks about it before announcing it. */
  ensureStarted(call: ToolCall): void {
    if (!this.#calls.has(call.callId)) this.#startCall(call);
  }

  /** Counts an event that is written by another path against the limits, and gives its length. */
  measure({ data }: EventDraft): number {
    const { length } = JSON.stringify(data);
    if (length > MAX_EVENT_LENGTH) {
      throw limitExceeded('maxEventLength', MAX_EVENT_LENGTH, 'Have the agent write large output to a file.');
    }
    return this.#count(length);
  }

  /** Closes what the provider left open. It never throws: these events are owed whatever the limits. */
  finish(): void {
    for (const messageId of this.#messages.keys()) this.#endMessage(messageId);
    for (const [callId, parentCallId] of this.#calls) {
      const data = {
        callId,
        status: 'cancelled' as const,
        output: '',
        ...(parentCallId && { parentCallId }),
      };
      this.#options.writer.write({ type: 'tool.completed', data }, 0);
    }
    this.#calls.clear();
  }

  #addText(delta: EventData<'output.text.delta'>): Promise<void> {
    const { messageId, text } = delta;
    const open = this.#messages.get(messageId);
    if (!open) assertRoom(this.#messages);
    const written = this.#writeDelta({ type: 'output.text.delta', data: delta });
    if (text === '') return written;

    const message: Message = open ?? { ...delta, text: '' };
    if (!open) this.#messages.set(messageId, message);
    if (message.truncated) return written;
    message.text += text;
    if (message.text.length > MAX_MESSAGE_LENGTH) {
      message.text = head(message.text, MAX_MESSAGE_LENGTH);
      message.truncated = true;
    }
    return written;
  }

  #endMessage(messageId: string): Promise<void> {
    const message = this.#messages.get(messageId);
    if (!message) return Promise.resolve();
    this.#messages.delete(messageId);
    if (message.parentCallId === undefined) this.lastMessage = message;
    return this.#options.writer.write({ type: 'output.text.done', data: message }, message.text.length);
  }

  #startCall(call: EventData<'tool.started'>): Promise<void> {
    const { maxSteps } = this.#options;
    if (maxSteps !== undefined && ++this.#steps > maxSteps) {
      throw limitExceeded('maxSteps', maxSteps, 'Raise config.limits.maxSteps, or ask for less.');
    }
    assertRoom(this.#calls);
    const written = this.#write({ type: 'tool.started', data: call });
    this.#calls.set(call.callId, call.parentCallId);
    return written;
  }

  #skip({ type, data }: EventDraft<'tool.started' | 'tool.output.delta' | 'tool.completed'>): Promise<void> {
    const message = `Skipped ${type} for the call ${clip(data.callId, 200)}, which came out of order.`;
    return this.#write({ type: 'notice', data: { code: 'OUTPUT_SKIPPED', message } });
  }

  #writeDelta({ type, data }: DeltaDraft): Promise<void> {
    let written = Promise.resolve();
    this.#count(data.text.length);
    for (let rest = data.text; rest !== ''; ) {
      const text = head(rest, MAX_DELTA_LENGTH);
      written = this.#options.writer.write({ type, data: { ...data, text } } as DeltaDraft, text.length);
      rest = rest.slice(text.length);
    }
    return written;
  }

  #write(draft: EventDraft): Promise<void> {
    return this.#options.writer.write(draft, this.measure(draft));
  }

  #count(length: number): number {
    const { maxOutputLength } = this.#options;
    this.#length += length;
    if (this.#length <= maxOutputLength) return length;
    throw limitExceeded('maxOutputLength', maxOutputLength, 'Have the agent write large output to a file.');
  }
}

export function assertRoom(open: { size: number }): void {
  if (open.size < MAX_OPEN_ITEMS) return;
  throw limitExceeded(
    'maxOpenItems',
    MAX_OPEN_ITEMS,
    'The harness began too many things without ending them.',
  );
}
