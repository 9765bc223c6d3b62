import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Client, type ClientOptions, createClient } from '@harness-runtime/sdk';
import { ADDRESS_FILE, defaultDataDir } from './defaults.ts';
import { UsageError } from './exit.ts';
import { ADMIN_KEY, findSecret } from './secrets.ts';
import { printableJson } from './terminal/text.ts';

export interface ServerOptions {
  url?: string;
  key?: string;
  dataDir?: string;
  json?: boolean;
}

/** The address that the data directory's server wrote there, or nothing. */
export async function localAddress(dataDir = defaultDataDir()): Promise<string> {
  return (await readFile(join(dataDir, ADDRESS_FILE), 'utf8').catch(() => '')).trim();
}

/** The admin key goes only to the address that the data directory's own server wrote there. */
export async function connect(
  { url, key, dataDir: given }: ServerOptions,
  patience: Pick<ClientOptions, 'maxRetries' | 'timeoutMs'> = {},
): Promise<Client> {
  const dataDir = resolve(given ?? defaultDataDir());
  const local = await localAddress(dataDir);
  const baseUrl = url?.replace(/\/$/, '') ?? local;
  if (!baseUrl) {
    throw new Error(
      `No server is running on the data directory ${dataDir}. Start one with \`harness serve\`, or name one with --data-dir or --url.`,
    );
  }
  const apiKey = key || (baseUrl === local ? (await findSecret(ADMIN_KEY, dataDir))?.value : undefined);
  try {
    createClient({ baseUrl });
  } catch {
    throw new UsageError(`--url must look like http://127.0.0.1:4310, but it is ${JSON.stringify(baseUrl)}.`);
  }
  try {
    return createClient({ baseUrl, apiKey, ...patience });
  } catch {
    throw new UsageError('The key must be one word of ASCII.');
  }
}

/** Every page of a list, or those that hold its first `most` items. */
export async function allOf<Page extends { nextCursor: string | null }>(
  read: (query: { cursor: string | undefined; limit: number }) => Promise<Page>,
  most = Number.POSITIVE_INFINITY,
  sizeOf: (page: Page) => number = () => 0,
): Promise<Page[]> {
  const pages: Page[] = [];
  let cursor: string | undefined;
  let wanted = most;
  do {
    const page = await read({ cursor, limit: Math.min(wanted, 1000) });
    pages.push(page);
    wanted -= sizeOf(page);
    cursor = page.nextCursor ?? undefined;
  } while (cursor && wanted > 0);
  return pages;
}

export function print({ json }: { json?: boolean | undefined }, value: unknown, text: string): void {
  console.log(json ? printableJson(value, 2) : text);
}
