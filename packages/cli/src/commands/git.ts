import type { PushRequest } from '@harness-runtime/protocol/deployment';
import { connect, print, type ServerOptions } from '../connect.ts';
import { type CredentialOptions, credentialsFor } from '../git-credentials.ts';
import { spinning } from '../terminal/spinner.ts';
import { exactName } from '../terminal/text.ts';

type RemoteOptions = ServerOptions & CredentialOptions;

export async function push(
  id: string,
  options: RemoteOptions & Omit<PushRequest, 'credentials'>,
): Promise<void> {
  const { branch, message, author, allowDefaultBranch } = options;
  const client = await connect(options);
  const credentials = await credentialsFor((await client.getConversation(id)).git?.url, options);
  const pushed = await spinning(
    'Pushing',
    client.pushConversation(id, { branch, message, author, allowDefaultBranch, credentials }),
  );
  for (const path of pushed.omitted ?? []) console.error(`Left out the changes to ${exactName(path)}.`);
  print(options, pushed, `The remote's ${exactName(pushed.branch)} is at ${exactName(pushed.commit)}.`);
}

export async function fetchBranches(id: string, options: RemoteOptions): Promise<void> {
  const client = await connect(options);
  const credentials = await credentialsFor((await client.getConversation(id)).git?.url, options);
  const fetched = await spinning('Fetching', client.fetchConversation(id, { credentials }));
  const lines = fetched.updated.map(({ branch, commit }) =>
    exactName(`origin/${branch} ${commit ? `is at ${commit}` : 'was deleted'}.`),
  );
  print(options, fetched, lines.join('\n') || 'No branch has changed.');
}
