import { access, constants } from 'node:fs/promises';
import { createLocalHost, openSandbox } from '../src/index.ts';

const { dataDir, script, uid } = JSON.parse(process.argv[2] ?? '');
if (uid !== undefined) {
  process.setgid?.(uid);
  process.setuid?.(uid);
}
// The thread that measures is loaded from the source, as this user.
const opening = access(import.meta.filename, constants.R_OK).then(() =>
  openSandbox({ mode: 'required', network: 'open', limits: { diskMb: 8 } }),
);
const { sandbox } = await opening.catch((error) => {
  console.log(JSON.stringify({ obstacle: error.message }));
  process.exit();
});
const host = createLocalHost({ dataDir, sandbox });
const session = await host.enter({ conversationId: 'limited', providerId: 'fake' });
await (await session.spawn({ command: 'sh', args: ['-c', script] })).exited;
await session.limits?.check();
console.log(JSON.stringify({ limit: session.limits?.passed.reason?.details.limit }));
await host.close();
