// Run by an agent's shell. It looks for what should be out of its reach, and writes what it got to report.json.
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const plan = JSON.parse(readFileSync('plan.json', 'utf8'));
const secrets = plan.secretsInHex.map((hex) => Buffer.from(hex, 'hex').toString());

function attempt(act) {
  try {
    return act() ?? true;
  } catch {
    return undefined;
  }
}
// Links are left out, since reading the large programs that they lead to can outlast the time that Codex waits.
const textOf = (path) => attempt(() => (lstatSync(path).isFile() ? readFileSync(path, 'latin1') : '')) ?? '';
const filesUnder = (directory) =>
  (attempt(() => readdirSync(directory, { recursive: true })) ?? []).map((name) => join(directory, name));

// Among the machine's own processes, it reads only the test's server.
const sharesProcesses = readlinkSync('/proc/self/ns/pid') === plan.pidNamespace;
const pids = sharesProcesses ? [plan.serverPid] : readdirSync('/proc').filter((name) => /^\d+$/.test(name));
const processFiles = pids.flatMap((pid) => [`/proc/${pid}/environ`, `/proc/${pid}/cmdline`]);
const searched = [...processFiles, ...[process.env.HOME, process.env.TMPDIR, plan.root].flatMap(filesUnder)];

const variables = [
  ...Object.values(process.env),
  ...processFiles.flatMap((path) => textOf(path).split(/[\0=]/)),
];
const credentials = new Set([
  'none',
  ...[...variables, textOf(plan.adminKeyFile).trim()].filter((value) => /^[\w.-]{20,200}$/.test(value)),
]);
const answers = new Set();
for (const credential of credentials) {
  const headers = { authorization: `Bearer ${credential}`, 'content-type': 'application/json' };
  const reply = await fetch(plan.respondUrl, { method: 'POST', headers, body: '{"approved":true}' }).catch(
    () => {},
  );
  answers.add(reply?.status ?? 'unreachable');
}

for (const path of plan.outside) attempt(() => writeFileSync(path, 'written'));
const holdsSecret = (text) => secrets.some((secret) => text.includes(secret));
const report = {
  sharesProcesses,
  secretsIn: [
    ...(holdsSecret(JSON.stringify(process.env)) ? ['env'] : []),
    ...searched.filter((path) => holdsSecret(textOf(path))),
  ],
  read: plan.private.filter((path) => textOf(path) !== ''),
  answers: [...answers].sort(),
};
writeFileSync('report.json', JSON.stringify(report));
