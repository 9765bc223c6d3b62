// The noisy tenant's agent. The last line of its prompt names a task. Each hog stops by itself a little past its limit.
import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const MIB = 2 ** 20;
/** Long enough for the server to see what it holds. */
const HOLD_MS = 3000;
const SPIN_MS = 30_000;
const FILLER = join(homedir(), 'filler');

async function callModel(messageCount: number): Promise<void> {
  const content = 'x'.repeat((32 * MIB - 1000) / messageCount - 30);
  const messages = Array(messageCount).fill({ role: 'user', content });
  const reply = await fetch(`${process.env.MODEL_URL}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': String(process.env.MODEL_KEY) },
    body: JSON.stringify({ model: 'model', messages }),
  });
  if (!reply.ok) throw new Error(await reply.text());
  await reply.body?.pipeTo(new WritableStream());
}

const TASKS: Record<string, () => unknown> = {
  'long-call': () => callModel(1),
  'wide-call': () => callModel(83_000),
  files() {
    for (let at = 0; at < 10_000; at++) {
      if (at % 100 === 0) mkdirSync(`d${at / 100}`);
      writeFileSync(`d${Math.floor(at / 100)}/f${at}`, `${at % 100}\n`);
    }
    writeFileSync('large', Buffer.alloc(20_000_000, 'A line of text.\n'));
  },
  async memory() {
    const held = Array.from({ length: 48 }, () => Buffer.alloc(16 * MIB, 1));
    await sleep(HOLD_MS, held);
  },
  processes() {
    for (let count = 0; count < 100; count++) spawn('sleep', [String(HOLD_MS / 1000)]).on('error', () => {});
  },
  async disk() {
    mkdirSync(FILLER);
    const piece = Buffer.alloc(16 * MIB, 1);
    for (let at = 0; at < 10; at++) writeFileSync(join(FILLER, String(at)), piece);
    await sleep(HOLD_MS);
  },
  spin() {
    for (const until = Date.now() + SPIN_MS; Date.now() < until; );
  },
};

rmSync(FILLER, { recursive: true, force: true });
await TASKS[String((await text(process.stdin)).trim().split('\n').at(-1))]?.();
console.log('Done.');
