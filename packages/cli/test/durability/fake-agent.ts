// An ACP agent that obeys the last `order: <name> <argument>` of its prompt.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const identity = randomUUID();
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const update = (update) => send({ method: 'session/update', params: { sessionId: 'only', update } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });

const ORDERS = {
  line: (length) => say('x'.repeat(Number(length))),
  identify: () => say(identity),
  async await(file) {
    say('Waiting. ');
    while (!existsSync(file)) await sleep(10);
    say('Done.');
  },
  async work(ms) {
    update({ sessionUpdate: 'tool_call', toolCallId: 'work', title: 'Work', status: 'in_progress' });
    await sleep(Number(ms));
    update({ sessionUpdate: 'tool_call_update', toolCallId: 'work', status: 'completed' });
  },
};

createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (method === 'initialize') send({ id, result: { protocolVersion: 1, agentCapabilities: {} } });
    if (method === 'session/new') send({ id, result: { sessionId: 'only' } });
    if (method === 'session/cancel') process.exit();
    if (method !== 'session/prompt') return;
    const [, name, argument] = [...params.prompt[0].text.matchAll(/order: (\w+) ?(.*)/g)].at(-1);
    await ORDERS[name](argument);
    send({ id, result: { stopReason: 'end_turn' } });
  })
  .on('close', () => process.exit());
