#!/usr/bin/env node
// Stands in for `hermes acp`: reads its settings where Hermes does, and sends the messages that its source builds.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const args = process.argv.slice(2);
if (args.join(' ') === 'acp --version') {
  console.log('0.23.5');
  process.exit(0);
}

const inHome = (name) => join(process.env.HERMES_HOME, name);
const read = (name) => (existsSync(inHome(name)) ? readFileSync(inHome(name), 'utf8') : undefined);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const update = (update) => send({ method: 'session/update', params: { sessionId: 'session', update } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const content = (text) => [{ type: 'content', content: { type: 'text', text } }];
let mcpServers = [];
let onAnswer = (_result) => {};

async function runCommand(command) {
  const call = { toolCallId: 'tc-1', kind: 'execute' };
  const title = `terminal: ${command.slice(0, 77)}...`;
  update({ sessionUpdate: 'tool_call', ...call, title, content: content(`$ ${command}`) });
  const toolCall = { toolCallId: 'perm-check-1', kind: 'execute', status: 'pending', rawInput: { command } };
  const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, kind, name: kind }));
  send({
    id: 'ask',
    method: 'session/request_permission',
    params: { sessionId: 'session', toolCall, options },
  });
  const { outcome } = await new Promise((resolve) => {
    onAnswer = resolve;
  });
  update({
    sessionUpdate: 'tool_call_update',
    ...call,
    status: 'completed',
    content: content(outcome.optionId),
  });
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  'session/new'(params) {
    mcpServers = params.mcpServers;
    return { sessionId: 'session' };
  },
  'session/load'() {
    if (!read('state.db')) return null;
    say(read('state.db'));
    return {};
  },
  async 'session/prompt'({ prompt: [{ text }] }) {
    writeFileSync(inHome('state.db'), text);
    if (text === 'settings') {
      const config = JSON.parse(read('config.yaml'));
      say(
        JSON.stringify({
          args,
          config,
          soul: read('SOUL.md'),
          skill: read('skills/greet/SKILL.md'),
          mcpServers,
        }),
      );
    } else if (text.startsWith('run ')) await runCommand(text.slice(4));
    else say(text.startsWith('/') ? 'A slash command.' : text);
    return { stopReason: 'end_turn' };
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) onAnswer(result);
  else if (id !== undefined) send({ id, result: await methods[method](params) });
});
