import type { EventData, EventDraft } from '@harness-runtime/protocol';
import { limitExceeded } from '../errors.ts';
import { MAX_MESSAGE_LENGTH, MAX_OPEN_ITEMS } from '../requests/limits.ts';
import { head } from '../util/text.ts';

export type Message = EventData<'output.text.done'>;

interface OpenCall {
  parentCallId: string | undefined;
  approved?: true;
  /** Left by a harness that is gone. Nothing is at work on it until the next one is allowed to make it. */
  orphaned?: true;
}

/** The messages and tool calls that a log has begun and not ended. It learns only from the events of that log. */
export class OpenItems {
  readonly messages = new Map<string, Message>();
  readonly calls = new Map<string, OpenCall>();
  /** Tool calls begun so far. */
  steps = 0;
  /** Those of them that are known not to have run. */
  deniedSteps = 0;
  /** The last message of the agent itself that is over. */
  lastMessage: Message | undefined;

  see({ type, data }: EventDraft): void {
    if (type === 'output.text.delta') this.#addText(data);
    else if (type === 'output.text.done') {
      this.messages.delete(data.messageId);
      const start = data.continues ? this.lastMessage : undefined;
      if (data.parentCallId === undefined)
        this.lastMessage = start ? { ...start, ...data, text: start.text + data.text } : data;
    } else if (type === 'tool.started') {
      this.calls.set(data.callId, { parentCallId: data.parentCallId });
      this.steps++;
    } else if (type === 'tool.completed') {
      this.calls.delete(data.callId);
      if (data.status === 'denied') this.deniedSteps++;
    }
  }

  /** A call that only hosts a subagent with calls of its own is not itself at work. */
  hasApprovedCall(): boolean {
    const parents = new Set([...this.calls.values()].map(({ parentCallId }) => parentCallId));
    return [...this.calls].some(([callId, { approved }]) => approved && !parents.has(callId));
  }

  #addText(delta: EventData<'output.text.delta'>): void {
    let message = this.messages.get(delta.messageId);
    if (!message) {
      message = { ...delta, text: '' };
      this.messages.set(delta.messageId, message);
    }
    if (message.truncated) return;
    message.text += delta.text;
    if (message.text.length <= MAX_MESSAGE_LENGTH) return;
    message.text = head(message.text, MAX_MESSAGE_LENGTH);
    message.truncated = true;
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
