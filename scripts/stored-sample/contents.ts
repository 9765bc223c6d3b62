import { script } from '../../packages/scripted-model/src/index.ts';
import { type Client, createClient } from '../../packages/sdk/src/index.ts';

interface UhpRecords {
  harnessId: string;
  responseId: string;
  sessionId: string;
  shareUrl: string;
}

interface Made extends Record<'apiKey' | 'conversationId' | 'doneId' | 'waitingId' | 'fileId', string> {
  webhooks: Record<string, { id: string; secret: string }>;
  endpointKey: string;
  uhp: UhpRecords;
}

const task = (run: string): string => script({ run }, { say: '{{result}}' });

/** Gives its key. */
export async function addTenant(baseUrl: string, adminKey: string): Promise<string> {
  const admin = createClient({ baseUrl, apiKey: adminKey });
  await admin.saveTenant('acme', { budget: { maxCostUsd: 50, period: 'month' } });
  return (await admin.createKey({ tenant: 'acme', name: 'backend' })).secret;
}

export async function fill(
  baseUrl: string,
  adminKey: string,
  apiKey: string,
  receiverUrl: string,
): Promise<Made> {
  const admin = createClient({ baseUrl, apiKey: adminKey });
  const endpointKey = 'the-key-of-the-saved-endpoint';
  await admin.saveEndpoint('saved', {
    api: 'openai-chat',
    baseUrl: `${receiverUrl}/v1`,
    apiKey: endpointKey,
    providers: ['goose'],
  });
  const client = createClient({ baseUrl, apiKey });
  await client.saveProfile('careful', {
    providerId: 'agent',
    config: { instructions: 'Count every quince.' },
  });
  await client.run({ providerId: 'mock', input: 'Hello', metadata: { ticket: 'A-1' } });
  const uhp = await fillUhp(baseUrl, apiKey);

  const { id: fileId } = await client.uploadFile(new Blob(['pears\n']), { name: 'order.txt' });
  const { id: conversationId } = await client.createConversation({ metadata: { topic: 'fruit' } });
  const done = await client.run({
    conversationId,
    profileId: 'careful',
    input: [
      { type: 'text', text: task('echo quince > made.txt') },
      { type: 'file', fileId },
    ],
    onApproval: () => true,
  });
  const webhooks: Made['webhooks'] = {};
  for (const name of ['accepts', 'refuses', 'owed'])
    webhooks[name] = await client.createWebhook({ url: `${receiverUrl}/${name}` });
  const waiting = await client.startExecution({
    conversationId,
    profileId: 'careful',
    input: task('cat made.txt order.txt'),
    idempotencyKey: 'once',
  });
  for await (const { type } of client.streamEvents(waiting.id)) if (type === 'action.required') break;
  while (!(await haveSettled(client, webhooks)));
  const ids = { conversationId, doneId: done.id, waitingId: waiting.id, fileId };
  return { apiKey, ...ids, webhooks, endpointKey, uhp };
}

async function haveSettled(client: Client, { accepts, refuses, owed }: Made['webhooks']): Promise<boolean> {
  const count = async (id = '', state: 'pending' | 'abandoned' = 'pending'): Promise<number> =>
    (await client.listWebhookDeliveries(id, { state })).deliveries.filter(({ attempts }) => attempts).length;
  const { lastDeliveredAt } = await client.getWebhook(accepts?.id ?? '');
  return Boolean(lastDeliveredAt && (await count(refuses?.id, 'abandoned')) && (await count(owed?.id)));
}

async function fillUhp(baseUrl: string, key: string): Promise<UhpRecords> {
  const post = async <Reply>(path: string, body: object): Promise<Reply> =>
    (await send(`${baseUrl}/uhp/v1/${path}`, key, body)) as Reply;
  const content = '---\nname: grading\ndescription: Grades fruit.\n---\nWeigh each damson.\n';
  const { id: harnessId } = await post<{ id: string }>('harnesses', {
    name: 'Grader',
    base: 'agent',
    system_prompt: 'Grade every damson.',
    skills: [{ name: 'grading', content }],
    mcp_servers: [{ name: 'scales', url: 'https://scales.example/mcp', auth: 'a-token', enabled: false }],
  });
  const response = await post<{ id: string; metadata: { session_id: string } }>('responses', {
    input: task('echo damson | tee graded.txt'),
    metadata: { harness_id: harnessId, batch: '7' },
  });
  const sessionId = response.metadata.session_id;
  const { url: shareUrl } = await post<{ url: string }>(`sessions/${sessionId}/share`, {});
  return { harnessId, responseId: response.id, sessionId, shareUrl };
}

async function send(url: string, key: string, body?: object): Promise<unknown> {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const reply = await fetch(url, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}: ${await reply.text()}`);
  return reply.headers.get('content-type') === 'application/json' ? reply.json() : reply.text();
}

/** What the server says of all that `fill` made. */
export function record(url: string, adminKey: string, made: Made): Promise<object[]> {
  const day = (offset: number): string =>
    new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  const usage = `usage?from=${day(-1)}&to=${day(2)}`;
  const { harnessId, responseId, sessionId, shareUrl } = made.uhp;
  const ofAdmin = ['keys', 'tenants/acme', 'endpoints/saved', usage, `${usage}&groupBy=metadata.topic`];
  const ofTenant = [
    ...['conversations', 'executions', 'actions', 'profiles', 'webhooks'],
    ...['events', 'artifacts', 'patch', 'files/made.txt'].map((part) => `executions/${made.doneId}/${part}`),
    `executions/${made.waitingId}/events`,
    `conversations/${made.conversationId}/files/order.txt`,
    `webhooks/${made.webhooks.owed?.id}/deliveries`,
    `webhooks/${made.webhooks.refuses?.id}/deliveries?state=abandoned`,
  ];
  const ofUhp = [
    ...['', '/skills/grading/files'].map((part) => `harnesses/${harnessId}${part}`),
    ...['', '/input_items'].map((part) => `responses/${responseId}${part}`),
    ...['', '/turns', '/files', '/share'].map((part) => `sessions/${sessionId}${part}`),
  ];
  const read = async (path: string, key = made.apiKey): Promise<object> => ({
    path,
    key,
    body: await send(url + path, key),
  });
  return Promise.all([
    ...ofAdmin.map((path) => read(`/v1/${path}`, adminKey)),
    ...ofTenant.map((path) => read(`/v1/${path}`)),
    ...ofUhp.map((path) => read(`/uhp/v1/${path}`)),
    read(`/uhp${shareUrl}`),
  ]);
}
