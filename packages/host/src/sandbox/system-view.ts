import { lstat, readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { showPath } from './installs.ts';
import { View } from './view.ts';

const PROGRAMS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/nix/store',
  '/run/current-system/sw',
];

/** Named one by one, since root owns the secrets in /etc and needs no capability to read them. */
const SETTINGS = [
  ...['passwd', 'group', 'nsswitch.conf', 'hosts', 'gai.conf', 'protocols', 'services'],
  ...['ld.so.cache', 'alternatives', 'localtime', 'os-release', 'mime.types', 'fonts'],
  ...['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'ca-certificates', 'crypto-policies'],
  ...['pki/ca-trust', 'pki/tls/certs', 'pki/tls/cert.pem', 'pki/tls/openssl.cnf'],
  // Debian's Maven does not start without these. Its settings.xml may hold passwords.
  ...['maven/m2.conf', 'maven/logging'],
  // Nor does its Chromium without this.
  'chromium.d',
];
/** Well below the least limit on a file's size, which holds for the copy too. */
const MAX_COPIED_BYTES = 512 * 1024;
const LANGUAGE_SETTINGS = /^(java|python3|php$|perl$|R$)/;

/** Applications and their settings often live in these parts of /usr. */
const PARTLY_MASKED = ['/usr/src', '/usr/local/etc', '/usr/local/src', '/usr/local/var'];

/** What every sandbox sees of the machine. */
export async function systemView(sharesNetwork: boolean): Promise<View> {
  const view = new View();
  // Without this file, resolvers ask the loopback, where a network of the sandbox's own has its name server.
  if (sharesNetwork) await showPath(view, '/etc/resolv.conf');
  const languages = (await readdir('/etc')).filter((name) => LANGUAGE_SETTINGS.test(name));
  for (const path of PROGRAMS) await showPath(view, path);
  await Promise.all([...SETTINGS, ...languages].map((name) => showSettings(view, `/etc/${name}`)));
  for (const path of [...PARTLY_MASKED, homedir()]) {
    const real = await realpath(path).catch(() => '/');
    // The home of a system account may be / or a folder of programs.
    if (real !== '/' && !/^(\/usr)?(\/s?bin)?$/.test(real)) view.set(real, 'partly-masked');
  }
  return view;
}

/** Shows a file, or what every user may read of a folder. Root could read the rest, such as Java's passwords. */
export async function showSettings(view: View, path: string): Promise<void> {
  const real = await showPath(view, path);
  if (!real) return;
  const own = await lstat(real).catch(() => undefined);
  // A container's runtime rewrites the hosts in place.
  if (own?.isFile() && own.mode & 0o004 && own.size <= MAX_COPIED_BYTES && path !== '/etc/hosts')
    view.allowCopy(real);
  if (process.geteuid?.() !== 0) return;
  const entries = await readdir(real, { recursive: true, withFileTypes: true }).catch(() => []);
  for (const entry of entries.filter((each) => !each.isSymbolicLink())) {
    const inner = join(entry.parentPath, entry.name);
    const stats = await lstat(inner).catch(() => undefined);
    if (stats && !(stats.mode & 0o004)) view.set(inner, stats.isDirectory() ? 'masked' : 'masked-file');
  }
}
