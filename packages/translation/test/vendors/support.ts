import { VENDORS } from '../../../scripted-model/src/strict/index.ts';
import { readReply, writeCall } from '../../src/vendors/index.ts';

export const APIS = ['anthropic', 'openai', 'openai-chat', 'gemini'];
export const MODELS = {
  anthropic: 'claude-sonnet-5-6',
  openai: 'gpt-6.2-sol',
  'openai-chat': 'qwen3',
  gemini: 'gemini-3.8-flash',
};
export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const partsOf = (parts) =>
  parts.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part));
export const system = (content) => ({ role: 'system', content });
export const user = (...parts) => ({ role: 'user', content: partsOf(parts) });
export const assistant = (...parts) => ({ role: 'assistant', content: partsOf(parts) });
export const results = (...content) => ({ role: 'tool', content });
export const called = (toolCallId, toolName = 'read', input = {}) => ({
  type: 'tool-call',
  toolCallId,
  toolName,
  input,
});
export const result = (toolCallId, value, type = 'text') => ({
  type: 'tool-result',
  toolCallId,
  toolName: '',
  output: { type, value },
});
export const file = (mediaType, data = PNG) => ({
  type: 'file',
  mediaType,
  data: data instanceof URL ? { type: 'url', url: data } : { type: 'data', data },
});
export const tool = (name, inputSchema = { type: 'object' }) => ({ type: 'function', name, inputSchema });

const targetOf = (api, target) => ({ api, baseUrl: 'http://127.0.0.1:8080', ...target });
const callOf = (api, call) => ({
  model: MODELS[api],
  isStreamed: true,
  isCount: false,
  prompt: [user('Hello.')],
  tools: [tool('read')],
  omitted: [],
  ...call,
});

/** The request as it goes on the wire. */
export async function writeUnchecked(api, call, target) {
  return JSON.parse(JSON.stringify(await writeCall(callOf(api, call), targetOf(api, target))));
}

/** The same, and it throws if the vendor would refuse it. */
export async function write(api, call, target) {
  const request = await writeUnchecked(api, call, target);
  VENDORS[api](request);
  return request;
}

export const sse = (...events) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');

async function* bytesOf(body) {
  for await (const chunk of typeof body === 'string' ? [body] : body) yield Buffer.from(chunk);
}

/** `body` is a text, or its chunks. */
export function reading(api, body, { status = 200, headers = {}, pause, target, ...terms } = {}) {
  return readReply(callOf(api, terms), targetOf(api, target), {
    status,
    headers,
    body: bytesOf(body),
    pause,
  });
}

/** The parts of a reply, but for its progress. */
export async function read(...args) {
  return (await Array.fromAsync(reading(...args))).filter(({ type }) => type !== 'progress');
}

/** The message that a harness keeps of a reply. It has lost the text of the reasoning, as some harnesses do. */
export function keptOf(parts) {
  const content = parts.flatMap(({ type, text, id, name, input, signature }) => {
    const providerOptions = signature && { translation: { signature } };
    if (type === 'reasoning-end') return [{ type: 'reasoning', text: '', providerOptions }];
    if (type === 'call') return [{ ...called(id, name, JSON.parse(input)), providerOptions }];
    return type === 'text' ? [text] : [];
  });
  const answers = parts.filter(({ type }) => type === 'call').map(({ id }) => result(id, 'Done.'));
  return [user('Hello.'), assistant(...content), results(...answers)];
}
