// The harness that the provider adapts: one turn of an agent with a shell, in JSON lines on its standard streams.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { complete } from './model.js';

const print = (message) => console.log(JSON.stringify(message));
const input = readMessages();
const receive = async () => (await input.next()).value;

async function* readMessages() {
  let rest = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

async function runCommand(id, shell, command) {
  print({ type: 'call', id, command });
  const { approved, reason } = await receive();
  if (!approved) return { status: 'denied', text: reason };
  const { status, stdout, stderr, error } = spawnSync(shell, ['-c', command], { encoding: 'utf8' });
  return { status: status === 0 ? 'succeeded' : 'failed', text: error?.message ?? stdout + stderr };
}

async function work(task) {
  const file = `${process.env.HOME}/${task.history}`;
  const messages = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
  messages.push({ role: 'user', content: task.prompt });
  while (messages.at(-1).role !== 'assistant') {
    const reply = await complete(task, messages);
    messages.push(reply);
    if (reply.content) print({ type: 'text', id: `message-${messages.length}`, text: reply.content });
    for (const { id, function: call } of reply.tool_calls ?? []) {
      const result = await runCommand(id, task.shell, JSON.parse(call.arguments).command);
      print({ type: 'result', id, ...result });
      messages.push({ role: 'tool', tool_call_id: id, content: result.text });
    }
  }
  writeFileSync(file, JSON.stringify(messages));
}

await work(await receive()).then(
  () => print({ type: 'done' }),
  (error) => print({ type: 'error', status: error.status, text: error.message }),
);
