import { connect, localAddress, print, type ServerOptions } from '../connect.ts';
import { exactName } from '../terminal/text.ts';

/** Standard output holds the link alone, so that a script can open it. */
export async function printSignInLink(options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const url = options.url?.replace(/\/$/, '') ?? (await localAddress(options.dataDir));
  const { caller } = await client.getSignIn();
  const link = caller?.via === 'other' ? undefined : await client.createSignInLink();
  const signInUrl = link && url + link.path;
  print(options, { url, signInUrl, expiresAt: link?.expiresAt }, exactName(signInUrl ?? `${url}/`));
  if (link && !options.json) console.error('Open it within 15 minutes. It signs one browser in, once.');
}
