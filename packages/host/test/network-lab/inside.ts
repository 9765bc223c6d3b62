// Runs in the lab's namespace. For each message it opens a session as a server would, and runs shell commands in it.
import { chownSync, mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createLocalHost, openSandbox } from '../../src/index.ts';
import { startHosts } from './hosts.ts';

const [directory, uid] = [process.argv[2], Number(process.argv[3])];
const seenByProxy = new Set();
await startHosts(directory, seenByProxy);
const data = mkdtempSync(join(directory, 'data-'));
if (uid) {
  chownSync(data, uid, uid);
  process.setgid(uid);
  process.setuid(uid);
}
const CA_VARIABLES = [
  'SSL_CERT_FILE',
  'NODE_EXTRA_CA_CERTS',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
];
const trust = Object.fromEntries(CA_VARIABLES.map((name) => [name, join(directory, 'cert.pem')]));

async function run({ network, env, commands, urls = [], readable }) {
  seenByProxy.clear();
  const { sandbox } = await openSandbox({ mode: 'required', network, readable });
  const PATH = [dirname(process.execPath), ...(readable ?? []).map((prefix) => join(prefix, 'bin'))].join(
    ':',
  );
  const host = createLocalHost({
    dataDir: mkdtempSync(join(data, 'host-')),
    sandbox,
    env: { PATH, ...trust, ...env },
  });
  try {
    const session = await host.enter({ conversationId: 'lab', providerId: 'lab' });
    const outputs = commands.map(async (command) => {
      const child = await session.spawn({ command: '/bin/sh', args: ['-c', `exec 2>&1; ${command}`] });
      child.endInput();
      return (await text(child.stdout)).trim();
    });
    const refusals = await Promise.all(urls.map(session.refusalOf ?? String));
    return { outputs: await Promise.all(outputs), refusals, seenByProxy: [...seenByProxy].sort() };
  } finally {
    await host.close();
  }
}

process.on('disconnect', () => process.exit());
process.on('message', async (message) => process.send(await run(message)));
process.send('ready');
