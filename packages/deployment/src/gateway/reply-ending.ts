import type { IncomingHttpHeaders } from 'node:http';
import type { ModelFault } from '@harness-runtime/formats/internal';
import { faultStatedIn } from '@harness-runtime/formats/internal';
import { clip } from '@harness-runtime/util/internal';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { type FrameSummary, LAST_WORDS_LENGTH } from './frame-summary.ts';
import { redact } from './redact.ts';

const MAX_SAID_LENGTH = 1000;
const CUT = /^(?:max_tokens|max_output_tokens|length|model_context_window_exceeded)$/i;
const REFUSED =
  /^(?:refusal|content_filter|blocked|(?:IMAGE_)?(?:SAFETY|RECITATION|PROHIBITED_CONTENT)|BLOCKLIST|SPII)$/;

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

  read({ error, lastWords, hasText, callsTool, stop }: FrameSummary): void {
    if (error) this.#error ??= faultIn(undefined, {}, error, this.#keyed);
    this.#lastWords = (this.#lastWords + lastWords).slice(-LAST_WORDS_LENGTH);
    this.#hasText ||= hasText;
    this.#callsTool ||= callsTool;
    // A refusal in the message is followed by an ordinary stop.
    if (stop && this.#stop !== 'refusal') this.#stop = stop;
  }

  /**
   * `isWhole` says that the reply came to the end of its framing, which some servers give in place of a reason.
   * `unusable` is what its translation found wrong with it.
   */
  finish(isWhole: boolean, unusable?: ModelFault): CallEnding {
    const lastWords = this.#lastWords.trim();
    const isBlank = !this.#hasText && !this.#callsTool;
    return {
      fault: this.#error ?? unusable ?? this.#fault(isWhole, isBlank),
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
  const fault = faultStatedIn(status, body, headers);
  return { ...fault, said: clip(redact(fault.said, keyed).trim(), MAX_SAID_LENGTH) };
}

export interface CallEnding {
  fault?: ModelFault | undefined;
  callsTool?: boolean;
  /** The reply has neither text nor a tool call. */
  isBlank?: boolean;
  /** The end of the reply's text. */
  lastWords?: string;
}
