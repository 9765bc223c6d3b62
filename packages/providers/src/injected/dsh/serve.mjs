/** @import { Requests } from '../shared/acp.mjs' */
/** @import { Message, Methods } from './types.ts' */
import { send } from '../shared/acp.mjs';

const INTERNAL_ERROR = -32603;

/**
 * Answers the provider's requests and takes in its replies, until the input ends.
 * @param {Methods} methods
 * @param {Requests} requests
 */
export async function serve(methods, requests) {
  let partial = '';
  for await (const text of process.stdin.setEncoding('utf8')) {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop();
    for (const line of lines) {
      /** @type {Message} */
      const message = JSON.parse(line);
      if (message.method) answer(methods, message);
      else requests.settle(message);
    }
  }
}

/**
 * @param {Methods} methods
 * @param {Message} request A notification has no id, and gets no reply.
 */
async function answer(methods, { id, method = '', params }) {
  try {
    const handle = methods[method];
    if (!handle) throw new Error(`The method ${method} is not known.`);
    const result = await handle(params);
    if (id !== undefined) send({ id, result });
  } catch (error) {
    if (id === undefined) throw error;
    const { message, data } = /** @type {Error & { data?: unknown }} */ (error);
    send({ id, error: { code: INTERNAL_ERROR, message, data } });
  }
}
