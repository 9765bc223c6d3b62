// An agent that prints JSON lines. The last line of its prompt is the task, as JSON.
import { spawnSync } from 'node:child_process';
import { text } from 'node:stream/consumers';

const prompt = await text(process.stdin);
const cut = prompt.lastIndexOf('\n');
const task = JSON.parse(prompt.slice(cut + 1));
const print = (line) => console.log(JSON.stringify(line));

for (const line of task.print ?? []) print(line);
if (task.echo) print({ type: 'text', text: prompt.slice(0, cut).split('The user now says:\n\n').at(-1) });
if (task.recall)
  print({ type: 'text', text: prompt.slice(0, cut).includes(task.recall) ? 'remembered' : 'forgotten' });
if (task.run) {
  const { status, stdout } = spawnSync('sh', ['-c', task.run], { encoding: 'utf8' });
  const input = { command: task.run };
  print({ type: 'tool', name: 'shell', kind: 'execute', input, output: stdout, failed: status !== 0 });
}
if (task.hang) setInterval(() => {}, 1000);
