// Prints what Aider's source prints under --no-pretty. The last line of its prompt is the task, as JSON.
import { readFileSync } from 'node:fs';

if (process.argv.includes('--version')) {
  console.log('aider 0.86.2');
  process.exit();
}
const option = (name) => process.argv.find((each) => each.startsWith(`--${name}=`))?.slice(name.length + 3);
const prompt = readFileSync(option('message-file'), 'utf8');
const cut = prompt.lastIndexOf('\n');
const task = JSON.parse(prompt.slice(cut + 1));
const known = readFileSync(option('read'), 'utf8') + prompt.slice(0, cut);

const ERRORS = { 401: 'AuthenticationError', 429: 'RateLimitError', 500: 'InternalServerError' };
const complain = (status) => console.log(`litellm.${ERRORS[status]}: OpenAIException - No.\nSome advice.`);

console.log('\nAider v0.86.2\nModel: gpt-4o with diff edit format\nGit repo: none\nRepo-map: disabled');
console.log('Added ../instructions.md to the chat (read-only).\n');
if (task.retry) {
  complain(task.retry);
  console.log('Retrying in 0.2 seconds...');
}
if ('/!'.includes(prompt[0])) console.log('Invalid command');
else if (task.fail) complain(task.fail);
else if (task.hang) setInterval(() => {}, 1000);
else {
  const { OPENAI_API_BASE, OPENAI_API_KEY } = process.env;
  const launch = task.launch && [option('model'), OPENAI_API_BASE, OPENAI_API_KEY].join(' ');
  const recalled = task.recall && (known.includes(task.recall) ? 'remembered' : 'forgotten');
  console.log(`${task.say ?? launch ?? recalled}\n\nTokens: 2.4k sent, 12 received.`);
}
