import type { OutputLine } from '../output-lines.ts';

const MAX_LINE_LENGTH = 2 ** 20;
const MAX_HELD_LENGTH = 2 ** 20;

const ERROR_START = /litellm\.\w*(?:Error|Timeout)\b|^Traceback \(most recent call last\)/;
const GAVE_UP = /^(?:Model .* has hit a token limit!|Empty response received from LLM)/;
const RETRY = /^Retrying in [\d.]+ seconds/;
const USAGE_REPORT = /^Tokens: .* sent, .* received/;

/** Aider prints the class of LiteLLM's exception, and not the status that it stands for. */
const STATUSES: [RegExp, number][] = [
  [/litellm\.AuthenticationError/, 401],
  [/litellm\.PermissionDeniedError/, 403],
  [/litellm\.RateLimitError/, 429],
  [/litellm\.(?:InternalServerError|APIError|APIConnectionError|Timeout)/, 500],
  [/litellm\.(?:BadGateway|ServiceUnavailable)Error/, 503],
];

/**
 * Aider prints its banner, the reply and its errors to one stream, and exits with 0 after a failed model call.
 * Only an answered call ends in a usage report, so what looks like an error is held until one shows it to be a reply.
 */
export async function* translateAider(pieces: AsyncIterable<string>): AsyncGenerator<OutputLine> {
  let banner: string | undefined = '';
  let held = '';
  let gap: string | undefined;
  let isAnswered = false;
  let gaveUp: string | undefined;

  /** Blank lines wait for more text, so that the reply neither begins nor ends with one. */
  function* say(line: string): Generator<OutputLine> {
    const text = line.replace(/\n+$/, '');
    if (text !== '') yield { type: 'text', text: (gap ?? '') + text };
    if (text !== '') gap = line.slice(text.length);
    else if (gap !== undefined) gap = (gap + line).slice(0, MAX_LINE_LENGTH);
  }

  for await (const line of linesOf(pieces)) {
    if (banner !== undefined) {
      banner =
        line === '\n' && /^Aider v/m.test(banner) ? undefined : (banner + line).slice(-MAX_HELD_LENGTH);
    } else if (USAGE_REPORT.test(line)) {
      yield* say(held);
      [held, isAnswered] = ['', true];
    } else if (held !== '' && RETRY.test(line)) {
      yield { type: 'notice', code: 'MODEL_RETRY', message: `${held.slice(0, 1000)}${line}`.trim() };
      held = '';
    } else if (GAVE_UP.test(line)) {
      gaveUp = line;
    } else if (held.length > MAX_HELD_LENGTH) {
      yield* say(held + line);
      held = '';
    } else if (held !== '' || ERROR_START.test(line)) held += line;
    else yield* say(line);
  }

  if (isAnswered && held === '' && gaveUp === undefined) return;
  const status = STATUSES.find(([pattern]) => pattern.test(held))?.[1];
  const message = (held || gaveUp || banner)?.trim() || 'It ended with no answer from the model.';
  yield { type: 'error', message, status };
}

/** Each with its line feed, but for the last and for the pieces of a very long one. */
async function* linesOf(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let partial = '';
  for await (const piece of pieces) {
    for (const part of piece.split(/(?<=\n)/)) {
      partial += part;
      if (!part.endsWith('\n') && partial.length < MAX_LINE_LENGTH) continue;
      yield partial;
      partial = '';
    }
  }
  if (partial !== '') yield partial;
}
