import { events, fakeEndpoint, metered } from './gateway-support.ts';

export const APIS = ['anthropic', 'openai', 'openai-chat', 'gemini'];

const schema = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] };

/** A path and a body with one prompt and one tool, as a harness of each API sends them for its own vendor's model. */
export const CALLS = {
  anthropic: (text, stream = true) => [
    '/v1/messages?beta=true',
    {
      model: 'claude-haiku-5-5',
      max_tokens: 32_000,
      stream,
      messages: [{ role: 'user', content: text }],
      tools: [{ name: 'Bash', input_schema: schema }],
    },
  ],
  openai: (text, stream = true) => [
    '/v1/responses',
    {
      model: 'gpt-6.3-astra',
      stream,
      input: [{ role: 'user', content: text }],
      tools: [{ type: 'function', name: 'Bash', parameters: schema }],
    },
  ],
  'openai-chat': (text, stream = true) => [
    '/v1/chat/completions',
    {
      model: 'gpt-5.4',
      stream,
      messages: [{ role: 'user', content: text }],
      tools: [{ type: 'function', function: { name: 'Bash', parameters: schema } }],
    },
  ],
  gemini: (text, stream = true) => [
    `/v1beta/models/acme/coder:8b:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
    {
      contents: [{ role: 'user', parts: [{ text }] }],
      tools: [{ functionDeclarations: [{ name: 'Bash', parametersJsonSchema: schema }] }],
    },
  ],
};

export const chunk = (delta, finish_reason = null) =>
  events({ choices: [{ index: 0, delta, finish_reason }] });
export const ENDING = `${chunk({}, 'stop')}${events({ choices: [], usage: { prompt_tokens: 7, completion_tokens: 3 } })}data: [DONE]\n\n`;

/** An execution of a harness that speaks `harnessApi`, on an endpoint that lists `models` and gives `answer` to each call. */
export async function translated(
  answer,
  { api = 'openai-chat', harnessApi = 'anthropic', models = [{ id: 'real' }], ...options } = {},
) {
  const endpoint = await fakeEndpoint((response, incoming) =>
    incoming.method === 'GET' ? response.end(JSON.stringify({ data: models })) : answer(response, incoming),
  );
  const execution = await metered(api, endpoint.url, { harnessApi, model: 'real', ...options });
  return {
    ...execution,
    sent: () => endpoint.seen.filter(({ body }) => body),
    ask(text = 'Hi', changes = {}, init = {}) {
      const [path, body] = CALLS[harnessApi](text);
      return execution.post(path, { ...body, ...changes }, init);
    },
  };
}
