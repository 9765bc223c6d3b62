import type { IncomingHttpHeaders } from 'node:http';
import type { ModelApi } from '@harness-runtime/core';
import { type CallEnding, clip, type ModelFault, readFault } from '@harness-runtime/core/internal';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { type Body, isBody } from './formats/format.ts';
import { redact } from './redact.ts';

const MAX_SAID_LENGTH = 1000;
const LAST_WORDS_LENGTH = 40;
const CUT = /^(?:max_tokens|max_output_tokens|length|model_context_window_exceeded)$/i;
const REFUSED =
  /^(?:refusal|content_filter|blocked|(?:IMAGE_)?(?:SAFETY|RECITATION|PROHIBITED_CONTENT)|BLOCKLIST|SPII)$/;

/** What one event of a stream, or a whole reply, tells of how the reply ends. */
interface Signs {
  text?: unknown[];
  callsTool?: boolean;
  /** The vendor's word for why the model stopped. */
  stop?: unknown;
}

const bodyOf = (value: unknown): Body => (isBody(value) ? value : {});
const listOf = (value: unknown): Body[] => [value].flat().filter(isBody);

const READERS: Record<ModelApi, (frame: Body) => Signs> = {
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

/** Follows a reply with a status of 2xx, to tell whether it held a whole answer. */
export class ReplyEnding {
  readonly #keyed: KeyedEndpoint;
  #lastWords = '';
  #hasText = false;
  #callsTool = false;
  #stop: string | undefined;
  #error: ModelFault | undefined;

  constructor(keyed: KeyedEndpoint) {
    this.#keyed = keyed;
  }

  /** Whether the reply has said how it ends, which a harness may act on at once. */
  get isKnown(): boolean {
    return this.#error !== undefined || this.#stop !== undefined;
  }

  read(frame: Body): void {
    const error = frame.error ?? bodyOf(frame.response).error ?? (frame.type === 'error' ? frame : undefined);
    if (error) this.#error ??= faultIn(undefined, {}, JSON.stringify({ error }), this.#keyed);
    const { text = [], callsTool = false, stop } = READERS[this.#keyed.endpoint.api](frame);
    const written = text.filter((piece) => typeof piece === 'string').join('');
    this.#lastWords = (this.#lastWords + written).slice(-LAST_WORDS_LENGTH);
    this.#hasText ||= written.trim() !== '';
    this.#callsTool ||= callsTool;
    // A refusal in the message is followed by an ordinary stop.
    if (stop && typeof stop === 'string' && this.#stop !== 'refusal') this.#stop = stop;
  }

  /** `isWhole` says that the reply came to the end of its framing, which some servers give in place of a reason. */
  finish(isWhole: boolean): CallEnding {
    const lastWords = this.#lastWords.trim();
    const isBlank = !this.#hasText && !this.#callsTool;
    return {
      fault: this.#error ?? this.#fault(isWhole, isBlank),
      callsTool: this.#callsTool,
      isBlank,
      lastWords,
    };
  }

  #fault(isWhole: boolean, isBlank: boolean): ModelFault | undefined {
    const stop = this.#stop;
    if (stop === undefined) {
      if (isBlank) return { kind: 'empty' };
      return isWhole ? undefined : { kind: 'unavailable', said: 'The reply broke off before its end.' };
    }
    if (stop === 'error') return { kind: 'unavailable', said: 'The reply ended with an error.' };
    if (REFUSED.test(stop)) return { kind: 'refusal', said: `It stopped with the reason "${stop}".` };
    return CUT.test(stop) ? { kind: 'cut' } : undefined;
  }
}

/** The fault that an error states. `status` is absent for one inside a stream. */
export function faultIn(
  status: number | undefined,
  headers: IncomingHttpHeaders,
  body: string,
  keyed: KeyedEndpoint,
): ModelFault {
  const { message, code } = errorIn(body);
  const statedStatus = typeof code === 'number' && code >= 400 && code < 600 ? code : undefined;
  return {
    ...readFault(status ?? statedStatus, body, headers),
    status,
    said: clip(redact(typeof message === 'string' ? message : body, keyed).trim(), MAX_SAID_LENGTH),
  };
}

function errorIn(body: string): Body {
  try {
    const [reply = {}] = listOf(JSON.parse(body));
    return isBody(reply.error) ? reply.error : { message: reply.error ?? reply.message };
  } catch {
    return {};
  }
}
