import type { ModelMessage, ToolCallPart, ToolResultPart } from 'ai';
import { type CallResult, UNFINISHED } from './tools/run-call.ts';

/** What a step has said and done so far. The SDK gives no messages for a step that is cut short. */
export class OpenStep {
  text = '';
  readonly #calls: ToolCallPart[] = [];
  readonly #results: ToolResultPart[] = [];

  async track(call: Omit<ToolCallPart, 'type'>, running: Promise<CallResult>): Promise<CallResult> {
    const { toolCallId, toolName } = call;
    const result = { type: 'tool-result' as const, toolCallId, toolName, output: UNFINISHED };
    this.#calls.push({ type: 'tool-call', ...call });
    this.#results.push(result);
    result.output = await running;
    return result.output;
  }

  /** Every call in them has a result, as model endpoints demand. */
  messages(): ModelMessage[] {
    const said = this.text.trim() ? [{ type: 'text' as const, text: this.text.toWellFormed() }] : [];
    const messages: ModelMessage[] = [
      { role: 'assistant', content: [...said, ...this.#calls] },
      { role: 'tool', content: this.#results },
    ];
    return messages.filter(({ content }) => content.length > 0);
  }
}
