// Messages to and from the provider, on the standard streams that the harness itself also uses.
/** @import { Answer, Reply } from './types.ts' */

const REQUEST_PREFIX = 'gate-';

export const PERMISSION_OPTIONS = ['allow_once', 'reject_once'].map((kind) => ({
  optionId: kind,
  name: kind,
  kind,
}));

/**
 * Whatever is not an approval is a denial.
 * @param {Answer | undefined} answer
 * @returns {string | undefined} The reason for the model, unless the call was approved.
 */
export function denialOf(answer) {
  if (answer?.outcome?.optionId === 'allow_once') return undefined;
  return answer?._meta?.reason || 'The call was not approved.';
}

/** @param {string} text */
export function textContent(text) {
  return { type: 'content', content: { type: 'text', text } };
}

/** @param {object} message */
export function lineOf(message) {
  return `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
}

/** @param {object} message */
export function send(message) {
  process.stdout.write(lineOf(message));
}

/**
 * @param {string} method
 * @param {unknown} params
 */
export function notify(method, params = {}) {
  send({ method, params });
}

/** The requests that wait for the provider's reply. */
export class Requests {
  /** @type {Map<string, (answer?: Answer) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #send;

  /** @param {(message: object) => void} sendMessage */
  constructor(sendMessage) {
    this.#send = sendMessage;
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<Answer | undefined>}
   */
  ask(method, params) {
    const id = REQUEST_PREFIX + ++this.#lastId;
    return new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.#send({ id, method, params });
    });
  }

  /** @param {Reply} reply */
  settle({ id, result }) {
    this.#waiting.get(id)?.(result);
    this.#waiting.delete(id);
  }

  /** Each gets no answer, which is a denial. */
  abandon() {
    for (const id of this.#waiting.keys()) this.settle({ id });
  }
}

/**
 * Picks the replies to `Requests` out of the harness's input. Call it no earlier than the first request, or it would
 * take input that the harness is not yet listening for.
 * @param {(reply: Reply) => void} onReply
 */
export function watchReplies(onReply) {
  let partial = '';
  process.stdin.on('data', (bytes) => {
    const lines = (partial + Buffer.from(bytes).toString('latin1')).split('\n');
    partial = lines.pop() ?? '';
    for (const line of lines)
      if (line.startsWith(`{"jsonrpc":"2.0","id":"${REQUEST_PREFIX}`))
        onReply(JSON.parse(Buffer.from(line, 'latin1').toString()));
  });
}
