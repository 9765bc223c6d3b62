import { text } from 'node:stream/consumers';
import { createClient } from '@harness-runtime/sdk';

const { HARNESS_URL = 'http://127.0.0.1:4310', HARNESS_API_KEY, GIT_TOKEN = '' } = process.env;
const { PROVIDER = 'claude-code', SETUP = 'npm ci', CHECK = 'npm test', BASE = 'main' } = process.env;
const [job, url = '', branch = ''] = process.argv.slice(2);
if ((job !== 'issue' && job !== 'review') || !url || !branch || !GIT_TOKEN) {
  console.error('Usage: GIT_TOKEN=<token> node bot.ts issue|review <repository> <branch> < text');
  process.exit(2);
}
const request = await text(process.stdin);
const client = createClient({ baseUrl: HARNESS_URL, apiKey: HARNESS_API_KEY });
const credentials = { username: 'x-access-token', password: GIT_TOKEN };
const metadata = { url, branch };

async function clone(ref: string): Promise<string> {
  const { id: environmentId } = await client.saveEnvironment('issue-bot', { setup: [SETUP] });
  const workspace = { git: { url, ref, credentials } };
  return (await client.createConversation({ workspace, environmentId })).id;
}

async function workAndPush(conversationId: string, input: string): Promise<void> {
  const { state, error, finalOutput } = await client.run({
    conversationId,
    providerId: PROVIDER,
    input,
    config: {
      // Nobody is there to approve. The sandbox confines the agent, which never has the token.
      policy: { default: 'allow' },
      check: { command: CHECK, maxAttempts: 3 },
      limits: { maxCostUsd: 10 },
    },
  });
  if (state !== 'succeeded') throw new Error(`Nothing was pushed. ${error?.message ?? state}`);
  const message = request.trim().split('\n')[0]?.slice(0, 72) || undefined;
  await client.pushConversation(conversationId, { branch, message, credentials });
  // A review finds the conversation by this.
  await client.updateConversation(conversationId, { metadata });
  console.log(finalOutput ?? '');
}

if (job === 'issue') {
  await workAndPush(await clone(BASE), `Resolve this issue.\n\n${request}`);
} else {
  const [earlier] = (await client.listConversations({ metadata })).conversations;
  const id = earlier?.id ?? (await clone(branch));
  const { updated } = await client.fetchConversation(id, { credentials });
  // A push replaces only what the same conversation pushed, so any other commits are merged.
  const isOurs = earlier && !updated.some((moved) => moved.branch === branch);
  const catchUp = isOurs ? `Rebase on origin/${BASE}` : `Merge origin/${branch} and origin/${BASE}`;
  await workAndPush(id, `${catchUp}, and then address this review comment.\n\n${request}`);
}
