// An ACP agent that does nothing but send the chunks that its prompt asks for, one write for each.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { encodeChunk, type Plan } from './chunks.ts';

const sessionId = 'only';

async function play({ chunks, intervalMs, alternate }: Plan): Promise<void> {
  const began = performance.now();
  for (let index = 0; index < chunks; index++) {
    if (intervalMs) await sleep(Math.max(0, began + (index + 1) * intervalMs - performance.now()));
    const kind = alternate && index % 2 ? 'agent_thought_chunk' : 'agent_message_chunk';
    const update = `{"sessionUpdate":"${kind}","content":{"type":"text","text":"${encodeChunk(index)}"}}`;
    const line = `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"${sessionId}","update":${update}}}\n`;
    if (!process.stdout.write(line)) await once(process.stdout, 'drain');
  }
}

process.stdout.on('error', () => process.exit());
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'session/prompt') await play(JSON.parse(params.prompt.at(-1).text));
  const result = {
    initialize: { protocolVersion: 1, agentCapabilities: {} },
    'session/new': { sessionId },
    'session/prompt': { stopReason: 'end_turn' },
  }[method as string];
  if (result) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`);
}
