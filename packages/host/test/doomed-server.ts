import { createLocalHost, openSandbox } from '../src/index.ts';

const { options, rules = { mode: 'off' }, script, uid } = JSON.parse(process.argv[2] ?? '');
if (uid !== undefined) {
  process.setgid?.(uid);
  process.setuid?.(uid);
}
const { sandbox } = await openSandbox(rules);
const host = createLocalHost({ ...options, sandbox });
const session = await host.enter({ conversationId: 'doomed', providerId: 'fake' });
await session.spawn({ command: 'sh', args: ['-c', script] });
process.on('SIGINT', () => console.log('interrupted'));
console.log(await host.containment());
