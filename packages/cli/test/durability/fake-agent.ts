// A harness that obeys the last `order: <name> <argument>` of its prompt, in the protocol in which it is addressed.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

if (process.argv.includes('--version')) {
  console.log('0.0.1');
  process.exit();
}

const identity = randomUUID();
const print = (line) => process.stdout.write(`${line}\n`);
const send = (message) => print(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (update) => send({ method: 'session/update', params: { sessionId: 'only', update } });

const acp = (id) => ({
  say: (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
  novelty: () => update({ sessionUpdate: 'novelty' }),
  end: (message) =>
    send(message ? { id, error: { code: -32603, message } } : { id, result: { stopReason: 'end_turn' } }),
});

const claudeCode = () => ({
  say: (text) =>
    send({ type: 'assistant', message: { id: randomUUID(), content: [{ type: 'text', text }] } }),
  novelty: () => send({ type: 'novelty' }),
  end: (result) => send({ type: 'result', subtype: 'success', is_error: Boolean(result), result }),
});

function codex(id) {
  const turn = { id: randomUUID(), status: 'completed' };
  send({ id, result: {} });
  send({ method: 'turn/started', params: { turn } });
  return {
    say: (delta) => send({ method: 'item/agentMessage/delta', params: { itemId: turn.id, delta } }),
    novelty: () => send({ method: 'novelty', params: {} }),
    end: (message) =>
      send({ method: 'turn/completed', params: { turn: { ...turn, error: message && { message } } } }),
  };
}

const ORDERS = {
  line: ({ say }, length) => say('x'.repeat(Number(length))),
  identify: ({ say }) => say(identity),
  // JSON.stringify leaves both characters raw.
  separators: ({ say }) => say('a\u2028b\u2029c'),
  babble({ say, novelty }) {
    say('Before. ');
    print('Update available!');
    print('null');
    novelty();
    say('After.');
  },
  async quit({ say }) {
    say('Half');
    await new Promise(() => process.stdout.write('', () => process.exit(0)));
  },
  async await({ say }, file) {
    say('Waiting. ');
    while (!existsSync(file)) await sleep(10);
    say('Done.');
  },
  async work(_turn, ms) {
    update({ sessionUpdate: 'tool_call', toolCallId: 'work', title: 'Work', status: 'in_progress' });
    await sleep(Number(ms));
    update({ sessionUpdate: 'tool_call_update', toolCallId: 'work', status: 'completed' });
  },
};

async function obey(turn, prompt) {
  const [, name, argument] = [...prompt.matchAll(/order: (\w+) ?(.*)/g)].at(-1);
  if (name === 'fail') return turn.end(argument);
  await ORDERS[name](turn, argument);
  turn.end();
}

const REPLIES = {
  initialize: { protocolVersion: 1, agentCapabilities: {} },
  'session/new': { sessionId: 'only' },
  'thread/start': { thread: { id: 'only' } },
  'thread/resume': {},
  'skills/list': { data: [] },
  'model/list': { data: [] },
  'hooks/list': {
    data: [
      { hooks: [{ key: 'gate', currentHash: 'hash', sourcePath: `${process.env.CODEX_HOME}/config.toml` }] },
    ],
  },
};

createInterface({ input: process.stdin })
  .on('line', (line) => {
    const { id, method, params, type, message, request, request_id } = JSON.parse(line);
    if (REPLIES[method]) send({ id, result: REPLIES[method] });
    if (method === 'session/cancel' || request?.subtype === 'interrupt') process.exit();
    if (request?.subtype === 'initialize') {
      // Claude Code exits when asked to resume a session that it does not have.
      if (process.argv.some((argument) => argument.startsWith('--resume='))) process.exit();
      send({ type: 'control_response', response: { subtype: 'success', request_id } });
    }
    if (method === 'session/prompt') obey(acp(id), params.prompt[0].text);
    if (method === 'turn/start') obey(codex(id), params.input[0].text);
    if (type === 'user') obey(claudeCode(), message.content);
  })
  .on('close', () => process.exit());
