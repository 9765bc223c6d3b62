import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { findProgram } from '../../src/environment.ts';
import { plant } from '../sandbox-support.ts';
import { nodeForAnyUser, temporaryDirectory } from '../support.ts';

/** Whole ranges are answered by the lab, without being addresses of its machine. Only 12.0.0.1 is one. */
const ENTER = `set -e; PATH=$PATH:/usr/sbin:/sbin
ip link set lo up; ip address add 12.0.0.1/32 dev lo
for range in 11.0.0.0/24 10.0.0.0/24 2a00:1::/64 fd00:1::/64 64:ff9b::/96; do ip route add local $range dev lo; done
for name in hosts resolv.conf nsswitch.conf; do mount --bind $name /etc/$name; done
exec "$@"`;

const PUBLISH = `set -e
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=lab \
  -addext subjectAltName=DNS:public.test,DNS:private.test,DNS:far.test
tar czf www/quince.tgz package
python3 -m zipfile -c www/simple/quince/quince-1.0-py3-none-any.whl quince-1.0.dist-info
git -C package init -q; git -C package add .; git -C package -c user.name=a -c user.email=a@b commit -qm first
git clone -q --bare package www/quince.git; git -C www/quince.git update-server-info`;

const manifest = {
  name: 'quince',
  version: '1.0.0',
  dist: { tarball: 'https://registry.npmjs.org/quince.tgz' },
};
const FILES = {
  hosts: '127.0.0.1 localhost\n11.0.0.7 pinned.test\n10.0.0.7 registry\n',
  'resolv.conf': 'nameserver 127.0.0.1\n',
  'nsswitch.conf': 'hosts: files dns\n',
  'package/package.json': JSON.stringify(manifest),
  'www/quince': JSON.stringify({
    name: 'quince',
    'dist-tags': { latest: '1.0.0' },
    versions: { '1.0.0': manifest },
  }),
  'www/simple/quince/index.html': '<!DOCTYPE html><a href="quince-1.0-py3-none-any.whl">quince</a>',
  'quince-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: quince\nVersion: 1.0\n',
  'quince-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  'quince-1.0.dist-info/RECORD': '',
};

/** The program of the npm on PATH, which lies at `<package>/bin/npm-cli.js`. */
export const NPM = realpathSync((await findProgram('npm', process.env.PATH)) ?? '/');

/** Starts a server's host in a network namespace of its own, among hosts that the test plays. */
export async function openLab(uid = 0) {
  const directory = plant(temporaryDirectory(), FILES);
  chmodSync(directory, 0o755);
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}`, HOME: directory };
  await promisify(execFile)('sh', ['-c', PUBLISH], { cwd: directory, env });
  const inside = [nodeForAnyUser(), join(import.meta.dirname, 'inside.ts'), directory, String(uid)];
  const lab = spawn('unshare', ['--net', '--mount', 'sh', '-c', ENTER, 'sh', ...inside], {
    cwd: directory,
    env,
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const exited = once(lab, 'exit');
  onTestFinished(async () => {
    lab.kill('SIGKILL');
    await exited;
  });
  async function next() {
    const [reply] = await Promise.race([once(lab, 'message'), exited.then(() => [])]);
    if (!reply) throw new Error('The lab has ended.');
    return reply;
  }
  await next();
  return (request) => {
    lab.send(request);
    return next();
  };
}
