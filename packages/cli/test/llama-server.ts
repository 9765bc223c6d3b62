import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { CACHE_DIR } from './support.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const SCRIPTS = join(import.meta.dirname, '../../../scripts/local-model');
const PROGRAMS = join(CACHE_DIR, 'llama.cpp/bin');
const MAX_TOKENS = 100;

export const WINDOW = 4096;

export const WHY_NO_LLAMA = existsSync(join(PROGRAMS, 'llama-server'))
  ? undefined
  : `llama.cpp is not in ${PROGRAMS}. See docs/local-model.md.`;

/** Serves the real model on loopback. The first run downloads and converts it. */
export async function startLlamaServer() {
  const file = join(CACHE_DIR, 'models', `${MODEL.split('/')[1]}.gguf`);
  if (!existsSync(file))
    await promisify(execFile)(join(PROGRAMS, 'python'), [join(SCRIPTS, 'make-gguf.py'), MODEL, file]);
  const options = `--alias smollm2 --ctx-size ${WINDOW} --port ${await freePort()} --parallel 1 --threads 1 --temp 0`;
  const child = spawn(
    join(PROGRAMS, 'llama-server'),
    ['--model', file, '--chat-template-file', join(SCRIPTS, 'tools.jinja'), ...options.split(' ')],
    { env: { MKL_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' }, stdio: ['ignore', 'ignore', 'pipe'] },
  );
  const ended = once(child, 'exit');
  const log = [];
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on('line', (line) => {
      log.push(line);
      const address = /server is listening on (\S+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
    ended.then(() => reject(new Error(`llama-server ended:\n${log.slice(-20).join('\n')}`)), reject);
  });
  return {
    url,
    async close() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Holds the answer to one short sentence, since this model seldom ends one by itself. */
function briefly(body) {
  const grammar = 'root ::= [A-Z] [a-z ]{1,20} "."';
  return { ...body, tool_choice: 'none', ...(!body.response_format && { grammar }) };
}

/** For a harness whose own prompt is over the window: the model answers briefly to the last call and its result. */
export const afterTheCall = (body) =>
  briefly({ ...body, tools: undefined, messages: body.messages.slice(-2) });

/** Has the model write until its limit. */
export const endlessly = (body) => ({
  ...body,
  tool_choice: 'none',
  grammar: 'root ::= [a-z ]+',
  ignore_eos: true,
});

/** Has llama.cpp's grammar hold the model to one call of `name`, whose arguments fit these schemas. */
export const forceCall = (name, properties) => (body) => ({
  ...body,
  tools: [
    {
      type: 'function',
      function: { name, parameters: { type: 'object', properties, required: Object.keys(properties) } },
    },
  ],
  tool_choice: 'required',
  parallel_tool_calls: false,
  // The grammar allows any text before the call, so the call is begun for the model.
  messages: [
    body.messages.findLast(({ role }) => role === 'user'),
    { role: 'assistant', content: '<tool_call>[' },
  ],
});

/**
 * The model takes up to a minute to read a long prompt, and its answer is no better for that. So llama.cpp first parses
 * and counts the whole request. One that it finds fault with, or that may fill the window, stays whole for it to judge.
 */
async function shortenedIfSound(target, body) {
  if (body.tool_choice !== 'none') return body;
  const ask = async (path, question) =>
    (await fetch(target + path, { method: 'POST', body: JSON.stringify(question) })).json();
  const { prompt } = await ask('/apply-template', body);
  if (!prompt) return body;
  const { tokens } = await ask('/tokenize', { content: prompt });
  if (tokens.length + MAX_TOKENS >= WINDOW) return body;
  return { ...body, messages: [{ role: 'user', content: 'Is Paris in France?' }], tools: undefined };
}

/**
 * The model is too small to choose a tool. This proxy edits each request with the next of `steps`, or else with
 * `briefly`. It leaves every reply and error as llama.cpp sent it, and keeps both sides in `calls`.
 */
export async function startSteering(target) {
  const steps = [];
  const calls = [];
  const server = createServer(async (incoming, response) => {
    const body = incoming.method === 'POST' ? await json(incoming) : undefined;
    const call = { body, reply: '', closed: once(response, 'close') };
    if (body) calls.push(call);
    const limited = { ...body, max_tokens: MAX_TOKENS, max_completion_tokens: undefined };
    const edited = body && (await shortenedIfSound(target, (steps.shift() ?? briefly)(limited)));
    if (response.destroyed) return;
    const outgoing = request(target + incoming.url, { method: incoming.method, agent: false }, (reply) => {
      call.status = reply.statusCode;
      reply.setEncoding('utf8').on('data', (text) => {
        call.reply += text;
      });
      reply.pipe(response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] }));
    });
    outgoing.on('error', () => response.destroy());
    response.on('close', () => outgoing.destroy());
    outgoing.end(JSON.stringify(edited));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    steps,
    calls,
    close: () => void server.close().closeAllConnections(),
  };
}
