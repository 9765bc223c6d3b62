import { readFileSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { COLLECTIONS } from '../src/collections.ts';
import { openServer } from './erasure-server.ts';
import { filesUnder, scratch } from './files-support.ts';
import { events, fakeEndpoint } from './gateway-support.ts';

export const patiently = { timeout: 30_000 };
export const ASKS = {
  providerId: 'mock',
  config: { options: { script: [{ approval: { title: 'May I?' } }] } },
};
const USAGE = { prompt_tokens: 70, completion_tokens: 30 };

export async function serve({ dataDir = scratch(), ...options }) {
  const server = await openServer({ dataDir, ...options });
  onTestFinished(server.close);
  return server;
}

/** A model endpoint and a webhook's receiver in one. It never finishes its answer to a request that says `hang`. */
export async function startPeer() {
  const peer = await fakeEndpoint((response) => {
    const { url, body } = peer.seen.at(-1);
    if (url.includes('hang')) return;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(events({ choices: [{ index: 0, delta: { content: 'Hello there.' } }] }));
    if (body?.model?.includes('hang')) return;
    const last = { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }], usage: USAGE };
    response.end(`${events(last)}data: [DONE]\n\n`);
  });
  return { ...peer, endpoints: { peer: { api: 'openai-chat', baseUrl: `${peer.url}/v1`, apiKey: 'key' } } };
}

export async function newTenant(server, tenant, name = 'backend') {
  const { secret } = await server.admin.createKey({ tenant, name });
  const client = server.as(secret);
  async function start(task, conversationId?) {
    conversationId ??= (await client.createConversation()).id;
    return client.startExecution({ conversationId, input: 'go', ...task });
  }
  async function until({ id }, type) {
    for await (const event of client.streamEvents(id)) if (event.type === type) return event.data;
    throw new Error(`${JSON.stringify((await client.getExecution(id)).error)} had no ${type}`);
  }
  async function run(task, conversationId?) {
    const execution = await start(task, conversationId);
    await until(execution, 'run.completed');
    return execution;
  }
  return { tenant, secret, client, start, until, run };
}

export async function erase({ admin }, tenant) {
  const { id } = await admin.eraseTenant(tenant);
  return untilErased(admin, id);
}

export function untilErased(admin, id) {
  return vi.waitFor(async () => {
    const erasure = await admin.getErasure(id);
    expect(erasure).toMatchObject({ state: 'erased' });
    return erasure;
  }, patiently);
}

export const markOf = (tenant) => `secret${Buffer.from(tenant).toString('hex')}text`;

/** Uses every feature that stores something, with the tenant's mark in each text. `store` is the one that was opened. */
export async function fill(server, tenant, { store, peer, remote }) {
  const mark = markOf(tenant);
  const own = await newTenant(server, tenant, mark);
  const { client, secret, start, until, run } = own;
  const post = async (path, body?) => {
    const response = await server.send(secret, `POST ${path}`, JSON.stringify(body));
    expect(response.ok, await response.clone().text()).toBe(true);
    return response.json();
  };
  await server.admin.saveTenant(tenant, { limits: { requestsPerMinute: 100_000 } });
  await client.createWebhook({ url: `${peer.url}/${mark}` });
  await client.saveProfile(mark, { providerId: 'mock', name: mark });
  await client.saveEnvironment(mark, { setup: [`mkdir cached; echo ${mark} > cached/${mark}`] });
  const { id: fileId } = await client.uploadFile(new File([mark], `${mark}.txt`));

  const git = {
    url: remote.create(mark, { [mark]: mark, '.gitignore': 'cached' }).url,
    credentials: remote.credentials,
  };
  const metadata = { [mark]: mark };
  const described = { title: mark, metadata, idempotencyKey: mark };
  const { id } = await client.createConversation({ ...described, workspace: { git }, environmentId: mark });
  const input = [
    { type: 'text', text: `echo ${mark} | tee made.txt ~/history` },
    { type: 'file', fileId },
    { type: 'file', name: 'inline.txt', data: btoa(mark) },
  ];
  const allowed = { policy: { default: 'allow' } };
  await run({ providerId: 'mock', input, metadata, idempotencyKey: mark }, id);
  await run({ providerId: 'shell', input: input[0].text, config: allowed }, id);
  await client.pushConversation(id, { branch: mark, credentials: remote.credentials });
  await client.forkConversation(id);
  const asking = await start(ASKS, id);
  const answer = { approved: true, reason: mark, remember: [{ match: mark }] };
  await client.respondToAction(asking.id, (await until(asking, 'action.required')).id, answer);
  await until(asking, 'run.completed');
  await run({ providerId: 'caller', input: mark, metadata });
  await run({ providerId: 'far', input: mark });
  await client.saveEndpoint(mark, { api: 'openai-chat', baseUrl: `${peer.url}/${mark}`, apiKey: mark });
  await run({ providerId: 'caller', input: mark, config: { endpoint: mark } });

  const { token } = await client.createToken(id, { scopes: ['read'], ttlSeconds: 600 });
  const links = [await client.createSignInLink(), await client.createSignInLink()];
  await post('/v1/sign-in', { secret: links[0].secret });
  const share = await post(`/uhp/v1/sessions/${id.replace('conv_', 'hsess')}/share`, {});
  // So that a collection which nothing above uses, such as one that is added later, has a document too.
  for (const { name, owner } of Object.values(COLLECTIONS).filter(({ owner }) => owner !== 'deployment')) {
    const place = {
      collection: `${name}/unread`,
      id: mark,
      ...(owner === 'conversation' && { conversationId: id }),
    };
    await store.saveDocument(tenant, place, mark);
  }

  /** All that the tenant can read of it. */
  const read = () =>
    Promise.all([
      client.listConversations({ q: mark }),
      client.listExecutions(),
      client.listConversationEvents(id),
      client.listProfiles(),
      client.listEnvironments(),
      client.listEndpoints(),
      client.listAuditRecords(),
      client.listAuditChanges(),
      client.getUsage({ groupBy: `model,metadata.${mark}` }),
      client.getTenant(tenant),
      client.listWebhooks().then(({ webhooks }) => webhooks.map(({ url }) => url)),
      client.downloadWorkspaceFile(id, 'made.txt').then((response) => response.text()),
      server.as(token).getConversation(id),
      server.send(undefined, `GET /uhp/v1${share.url}`).then(({ status }) => status),
    ]);
  return { ...own, mark, token, share, read, conversationId: id };
}

/** The files whose path or bytes hold the text. */
export function filesWith(text, ...directories) {
  return directories.flatMap(filesUnder).filter((path) => {
    try {
      return path.includes(text) || readFileSync(path).includes(text);
    } catch (error) {
      // The database may remove a file at any time.
      if (error.code === 'ENOENT') return false;
      throw error;
    }
  });
}
