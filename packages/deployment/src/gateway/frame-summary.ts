import type { ModelApi } from '@harness-runtime/core';
import { type Body, isBody } from './formats/format.ts';

export const LAST_WORDS_LENGTH = 40;
/** An error is read on the event loop, however large its frame. */
const MAX_ERROR_LENGTH = 64 * 2 ** 10;

/** What one event of a stream, or a whole reply, tells of how the reply ends. */
interface VendorSummary {
  text?: unknown[];
  callsTool?: boolean;
  /** The vendor's word for why the model stopped. */
  stop?: unknown;
}

const bodyOf = (value: unknown): Body => (isBody(value) ? value : {});
export const listOf = (value: unknown): Body[] => [value].flat().filter(isBody);

const READERS: Record<ModelApi, (frame: Body) => VendorSummary> = {
  anthropic({ content, content_block, delta, stop_reason }) {
    const blocks = listOf(content ?? content_block ?? delta);
    return {
      text: blocks.map(({ text }) => text),
      callsTool: blocks.some(({ type }) => String(type).endsWith('tool_use')),
      stop: stop_reason ?? bodyOf(delta).stop_reason,
    };
  },
  openai(frame) {
    const { status, incomplete_details, output } = bodyOf(frame.response ?? frame);
    const items = listOf(frame.item ?? output);
    const parts = items.flatMap((item) => (item.type === 'message' ? listOf(item.content) : []));
    const isOver = status === 'completed' || status === 'incomplete' || frame.type === 'response.completed';
    const reason = parts.some(({ refusal }) => refusal) ? 'refusal' : bodyOf(incomplete_details).reason;
    return {
      text:
        frame.type === 'response.output_text.delta'
          ? [frame.delta]
          : frame.type
            ? []
            : parts.map(({ text }) => text),
      callsTool: items.some(({ type }) => /_call$|^compaction/.test(String(type))),
      stop: reason ?? (isOver ? 'completed' : undefined),
    };
  },
  'openai-chat'({ choices }) {
    const [choice = {}] = listOf(choices);
    const { content, refusal, tool_calls } = bodyOf(choice.delta ?? choice.message);
    return {
      text: [content, ...listOf(content).map(({ text }) => text)],
      callsTool: listOf(tool_calls).length > 0,
      stop: refusal ? 'refusal' : choice.finish_reason,
    };
  },
  gemini({ candidates, promptFeedback }) {
    const [candidate = {}] = listOf(candidates);
    const parts = listOf(bodyOf(candidate.content).parts);
    return {
      text: parts.map(({ text, thought }) => !thought && text),
      callsTool: parts.some(({ functionCall }) => functionCall),
      stop: bodyOf(promptFeedback).blockReason ? 'blocked' : candidate.finishReason,
    };
  },
};

export interface FrameSummary {
  /** As JSON. */
  error: string | undefined;
  lastWords: string;
  hasText: boolean;
  callsTool: boolean;
  stop: string | undefined;
}

export function summarizeFrame(frame: Body, api: ModelApi): FrameSummary {
  const error = frame.error ?? bodyOf(frame.response).error ?? (frame.type === 'error' ? frame : undefined);
  const { text = [], callsTool = false, stop } = READERS[api](frame);
  const written = text.filter((piece) => typeof piece === 'string').join('');
  return {
    error: error ? JSON.stringify({ error }).slice(0, MAX_ERROR_LENGTH) : undefined,
    lastWords: written.slice(-LAST_WORDS_LENGTH),
    hasText: written.trim() !== '',
    callsTool,
    stop: typeof stop === 'string' ? stop : undefined,
  };
}
