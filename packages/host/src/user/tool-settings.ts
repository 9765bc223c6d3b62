import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../environment.ts';

const USER_OR_QUERY = /:\/\/\S*[@?]/;
const URL_PATH = /:\/\/[^/\s]*(\/[^\s,|"']*)/g;
/** These registries take a token as a step of the path, and it need not look like one. */
const TOKEN_IN_PLACE =
  /\.fury\.io\/[^/\s]+\/[^/\s]|dl\.cloudsmith\.io\/(?!public\/|basic\/)|:\/\/[^/\s]+\/(t|auth)\//;
const LONG_WORD = /[a-z\d]{16,}/gi;

/** Whether the text has a URL with a user, a password, a query, or what may be a token in its path. */
export function hasUrlWithSecret(text: string): boolean {
  const words = [...text.matchAll(URL_PATH)].flatMap(([, path = '']) => path.match(LONG_WORD) ?? []);
  return USER_OR_QUERY.test(text) || TOKEN_IN_PLACE.test(text) || words.some((word) => /\d/.test(word));
}

const PIP = /^\w+\.((extra-)?index[-_]url|trusted[-_]host|timeout|require-virtualenv)$/;

/** The settings that the agent gets from each file in the home, as `section.key`. They choose mirrors and versions. */
const KEPT: Readonly<Record<string, RegExp>> = {
  '.npmrc':
    /^\.((@[\w.-]+:)?registry|ignore-scripts|legacy-peer-deps|save-(exact|prefix)|engine-strict|audit|fund|yes|update-notifier|min-release-age|omit-lockfile-registry-resolved)$/,
  '.config/pip/pip.conf': PIP,
  '.pip/pip.conf': PIP,
  '.cargo/config.toml':
    /^(source\..+\.(replace-with|registry)|registries\..+\.index|build\.(jobs|target)|net\.(retry|offline))$/,
  '.config/go/env': /^\.GO(FLAGS|TOOLCHAIN|PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB)$/,
  '.config/mise/config.toml': /^tools\./,
};

/** Files for the agent's home with the harmless lines of the user's own, which hold tokens beside them. */
export async function readToolSettings(home: string, env: Environment): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const [name, kept] of Object.entries(KEPT)) {
    const path = name
      .replace(/^\.cargo/, () => env.CARGO_HOME || '.cargo')
      .replace(/^\.config/, () => env.XDG_CONFIG_HOME || '.config');
    const text = await readFile(path.startsWith('/') ? path : join(home, path), 'utf8').catch(() => '');
    const harmless = harmlessLines(text, kept);
    if (harmless) files[name] = harmless;
  }
  const versions = await readFile(join(home, '.tool-versions'), 'utf8').catch(() => undefined);
  return versions === undefined ? files : { ...files, '.tool-versions': versions };
}

/** Keeps only whole `key = value` lines, which INI, TOML and Go's file all write alike. */
function harmlessLines(text: string, kept: RegExp): string {
  const lines: string[] = [];
  let section = '';
  let written = '';
  for (const line of text.split(/\r?\n/)) {
    section = /^\s*\[+(.+?)\]+\s*(#.*)?$/.exec(line)?.[1] ?? section;
    const [setting = '', key] = /^\s*([^\s=#;]+)\s*=\s*[^\s[{].*?(?=\s+[#;]|$)/.exec(line) ?? [];
    if (!key || !kept.test(`${section}.${key}`) || hasUrlWithSecret(setting)) continue;
    if (section !== written) lines.push(`[${section}]\n`);
    written = section;
    lines.push(`${setting.trim()}\n`);
  }
  return lines.join('');
}
