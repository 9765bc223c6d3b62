import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { runSuite, serverSuite } from '@harness-runtime/conformance';
import { ROUTES } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import { expect, onTestFinished, test } from 'vitest';
import { startGitServer } from '../../deployment/test/git-server.ts';
import { UHP_ROUTES } from '../../uhp/src/uhp.ts';
import { ADMIN_KEY, mockTask, startService } from './durability/service.ts';

const named = (table, prefix = '') =>
  Object.entries(table).map(([name, route]) => ({ name: prefix + name, ...route }));
const ALL = [...named(ROUTES), ...named(DEPLOYMENT_ROUTES), ...named(UHP_ROUTES, 'uhp.')];
const PUBLIC = ['getHealth', 'signIn', 'getSignIn', 'getReadiness', 'uhp.getDiscovery', 'uhp.getSharedView'];
const ADMIN_PATHS = /^\/(v1\/(keys|erasures|tenants)|metrics)/;
const SCOPES = {
  read: [
    ...['getConversation', 'listExecutions', 'getExecution', 'listEvents', 'listArtifacts', 'listActions'],
    ...['listWorkspace', 'downloadWorkspaceFile', 'downloadArchive', 'downloadArtifact', 'downloadPatch'],
    ...['listConversationEvents', 'listRules', 'downloadConversationPatch'],
  ],
  respond: ['respondToAction'],
  send: ['startExecution', 'steerExecution', 'cancelExecution'],
};
/** Their path names something that is the same for all tenants, or a name that each tenant has for itself. */
const SHARED_IDS = ['getProvider', 'saveProfile', 'saveEnvironment', 'saveEndpoint'];
/** Their body names a record. */
const STARTERS = ['startExecution', 'uhp.createResponse'];
/** What the owner gets from a route that is never served, or needs an agent's server, as in forward.test.ts. */
const REFUSED = { connectToPort: 409, sendToConnection: 404, 'uhp.previewContainerFile': 501 };
/** In every record of the owner that can hold text. */
const MARK = 'only-for-the-owner';
const GUARDED = ALL.filter(({ name }) => !PUBLIC.includes(name));

/** A conversation's stream waits for later executions, and so never ends either. */
const isEndless = (route, headers) =>
  (route.events && !route.reply) || (route.name === 'listConversationEvents' && headers);

/** Stands in for a webhook's receiver and for a model endpoint. */
async function startPeer() {
  const server = createServer((_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"data": []}'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function createRecords({ client: admin, connect }, owner, peer, remote) {
  const client = connect({ apiKey: owner });
  const metadata = { mark: MARK };
  const { id: conversationId } = await client.createConversation({ metadata });
  const start = (task) => client.startExecution({ conversationId, metadata, ...task });
  async function next({ id }, type) {
    for await (const event of client.streamEvents(id)) if (event.type === type) return event.data;
  }
  const input = [
    { type: 'text', text: MARK },
    { type: 'file', name: 'notes.txt', data: btoa(MARK) },
  ];
  const asks = mockTask({ approval: { title: MARK } });
  const finished = await start({ ...asks, input });
  await client.respondToAction(finished.id, (await next(finished, 'action.required')).id, {
    approved: true,
    remember: [{ match: `${MARK}-rule` }],
  });
  await next(finished, 'run.completed');
  const waiting = await start(asks);
  const endpoint = { api: 'openai-chat', baseUrl: peer, apiKey: 'key-of-the-endpoint' };
  const { credentials } = remote;
  const git = { url: remote.create(MARK, { 'notes.txt': MARK }).url, credentials };
  return {
    conversationId,
    credentials,
    cloneId: (await client.createConversation({ workspace: { git } })).id,
    environmentId: (await client.saveEnvironment('node', { setup: [`echo ${MARK}`] })).id,
    finishedId: finished.id,
    waitingId: waiting.id,
    actionId: (await next(waiting, 'action.required')).id,
    ruleId: (await client.listRules(conversationId)).rules[0].id,
    idle: await client.run({ providerId: 'mock', input: MARK }),
    profileId: (await client.createProfile({ providerId: 'mock', name: MARK })).id,
    webhookId: (await client.createWebhook({ url: `${peer}/${MARK}` })).id,
    endpointId: (await client.createEndpoint({ ...endpoint, name: MARK })).id,
    releasedId: (await client.createEndpoint(endpoint)).id,
    keyId: (await admin.createKey({ tenant: 'owner', name: MARK })).id,
    tenantId: (await admin.saveTenant('owner', { limits: { concurrency: 7 } })).id,
    erasureId: (await admin.eraseTenant('former')).id,
    signInSecret: (await client.createSignInLink()).secret,
    endpoint,
    peer,
  };
}

/** A finished execution that produced a file. The mock writes none, so it is put there once a tool has run. */
async function produceFile({ connect, workspaceFile }, owner) {
  const client = connect({ apiKey: owner });
  const { id: conversationId } = await client.createConversation();
  const task = mockTask({ approval: { title: MARK } }, { approval: { title: 'write' } });
  const execution = await client.startExecution({ conversationId, ...task });
  for await (const { type, data } of client.streamEvents(execution.id)) {
    if (type !== 'action.required') continue;
    if (data.title === 'write') await writeFile(workspaceFile(execution, 'report.txt'), MARK);
    await client.respondToAction(execution.id, data.id, { approved: true });
  }
  return execution;
}

/** `post` and `get` call the UHP as the owner. Each route that deletes a session has one of its own. */
async function createUhpRecords({ post, get }, executionId) {
  const file = (path, content) => ({ path, content });
  const manifest = { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json', name: 'kit' };
  const harness = {
    name: MARK,
    base: 'mock',
    skills: [{ name: 'kit', enabled: false, content: `---\nname: kit\ndescription: ${MARK}\n---\n` }],
    plugins: [{ enabled: false, files: [file('plugin.json', JSON.stringify(manifest))] }],
  };
  const harnessId = (await post('/harnesses', harness)).id;
  const response = await get(`/responses/${executionId.replace('exec', 'resp')}`);
  const trace = await post('/responses', { input: MARK, metadata: { harness_id: harnessId } });
  const sessionId = response.metadata.session_id;
  const [artifact] = (await get(`/sessions/${sessionId}/files`)).files;
  return {
    harness,
    shareId: (await post(`/sessions/${sessionId}/share`)).id,
    artifactId: artifact.id,
    ids: {
      harnesses: harnessId,
      responses: response.id,
      sessions: sessionId,
      traces: trace.metadata.session_id,
      containers: artifact.container_id,
    },
  };
}

/** A request that succeeds for whoever is entitled to it. A route with no fixture here fails every test. */
function fixtureOf({ name, method, path, body, upload }, records) {
  const { conversationId, finishedId, waitingId, cloneId, credentials, endpoint, uhp } = records;
  const ids = {
    providers: 'mock',
    // No conversation is rewound or pushed while an execution of it is live.
    conversations:
      {
        rewindConversation: records.idle.conversationId,
        pushConversation: cloneId,
        fetchConversation: cloneId,
      }[name] ?? conversationId,
    environments: records.environmentId,
    executions: method === 'GET' ? finishedId : waitingId,
    connections: 'conn_absent',
    files: records.fileId,
    profiles: records.profileId,
    webhooks: records.webhookId,
    endpoints: name === 'releaseEndpoint' ? records.releasedId : records.endpointId,
    keys: records.keyId,
    tenants: name === 'eraseTenant' ? 'former' : records.tenantId,
    erasures: records.erasureId,
  };
  const bodies = {
    createConversation: {},
    updateConversation: { title: 'renamed' },
    rewindConversation: { executionId: records.idle.id },
    steerExecution: { input: 'more' },
    forkConversation: { executionId: finishedId },
    startExecution: { conversationId, providerId: 'mock', input: 'more' },
    cancelExecution: {},
    killConversation: {},
    connectToPort: { port: 3000 },
    sendToConnection: {},
    signIn: { secret: records.signInSecret },
    respondToAction: { approved: true },
    createProfile: { providerId: 'mock' },
    saveProfile: { providerId: 'mock' },
    saveEnvironment: { setup: ['true'] },
    pushConversation: { branch: 'work', credentials },
    fetchConversation: { credentials },
    createKey: { name: 'another', admin: true },
    saveTenant: {},
    updateTenant: {},
    createToken: { scopes: ['read'], ttlSeconds: 60 },
    createEndpoint: endpoint,
    saveEndpoint: endpoint,
    createWebhook: { url: records.peer },
    'uhp.createHarness': { base: 'mock' },
    'uhp.replaceHarness': uhp.harness,
    'uhp.createResponse': { input: 'more', previous_response_id: uhp.ids.responses },
    'uhp.shareSession': {},
  };
  const queries = {
    listExecutions: `conversationId=${conversationId}`,
    listActions: `executionId=${waitingId}`,
    getUsage: `groupBy=execution&conversationId=${conversationId}`,
    listAuditRecords: 'tenant=owner',
    listAuditChanges: 'tenant=owner',
    'uhp.getSharedView': `id=${uhp.shareId}`,
  };
  const parameters = {
    id: path.startsWith('/uhp/') ? uhp.ids[path.split('/')[3]] : ids[path.split('/')[2]],
    actionId: records.actionId,
    ruleId: records.ruleId,
    path: 'notes.txt',
    name: 'kit',
    fileId: uhp.artifactId,
  };
  const need = (value, what) => value ?? expect.fail(`Give ${name} a fixture for its ${what}.`);
  return {
    path: path.replace(/\{(\w+)\}/g, (_, parameter) => need(parameters[parameter], parameter)),
    query: queries[name],
    body: upload ? formOf('anything') : body && JSON.stringify(need(bodies[name], 'body')),
  };
}

function formOf(text) {
  const form = new FormData();
  form.set('file', new File([text], 'upload.txt'));
  return form;
}

async function setUp() {
  const remote = await startGitServer();
  onTestFinished(remote.close);
  const service = await startService({
    webhooks: { allowPrivateTargets: true },
    workspaces: { gitHosts: ['127.0.0.1'] },
    tenants: { privateEndpointHosts: ['127.0.0.1'] },
  });
  const newKey = (tenant) => service.client.createKey({ tenant, name: 'test' });
  const [owner, stranger] = [(await newKey('owner')).secret, (await newKey('stranger')).secret];
  const records = await createRecords(service, owner, await startPeer(), remote);
  const send = (secret, path, init) =>
    fetch(service.url + path, {
      ...init,
      headers: { ...init?.headers, ...(secret && { authorization: `Bearer ${secret}` }) },
    });
  records.fileId = (await (await send(owner, '/v1/files', { method: 'POST', body: formOf(MARK) })).json()).id;
  const uhp = async (path, init) => (await send(owner, `/uhp/v1${path}`, init)).json();
  const post = (path, body) => uhp(path, { method: 'POST', body: JSON.stringify(body) });
  records.uhp = await createUhpRecords({ get: uhp, post }, (await produceFile(service, owner)).id);

  async function attempt(route, secret, { filtered = true, inUrl = false, headers } = {}) {
    const { path, query, body } = fixtureOf(route, records);
    const search = [filtered && query, inUrl && `token=${secret}`].filter(Boolean).join('&');
    const init = { method: route.method, body, headers };
    const response = await send(inUrl ? undefined : secret, `${path}?${search}`, init);
    if (isEndless(route, headers) && response.ok)
      return { status: response.status, text: String(await response.body.cancel()) };
    return { status: response.status, text: await response.text() };
  }

  /** Tries it in each way that it can be asked for. */
  async function expectStatus(route, secret, status) {
    const ways = [{}];
    if (route.streams) ways.push({ headers: { accept: 'text/event-stream' } });
    if (route.method === 'GET' && secret?.startsWith('hrt_'))
      ways.push(...ways.map((way) => ({ ...way, inUrl: true })));
    for (const way of ways) {
      const reply = await attempt(route, secret, way);
      expect
        .soft(reply.status, `${route.name} ${JSON.stringify(way)}: ${reply.text.slice(0, 200)}`)
        .toBe(status);
    }
  }

  /** All that the owner and the admin can read, but for what moves by itself. */
  async function readEverything() {
    const stable = GUARDED.filter(
      (route) => route.method === 'GET' && !route.download && route.name !== 'getStorage',
    );
    const replies = stable.map(async (route) => [
      route.name,
      await attempt(route, route.admin ? ADMIN_KEY : owner),
    ]);
    return Object.fromEntries(await Promise.all(replies));
  }

  const mint = async (apiKey, conversationId, scopes) =>
    (await service.connect({ apiKey }).createToken(conversationId, { scopes, ttlSeconds: 600 })).token;
  return { service, records, owner, stranger, newKey, mint, attempt, expectStatus, readEverything };
}

/** So that no request takes away what a later one needs. */
function inSafeOrder(routes) {
  const rankOf = ({ name, method }) =>
    ['deleteConversation', 'uhp.deleteSession'].includes(name)
      ? 3
      : method === 'DELETE' || ['cancelExecution', 'killConversation'].includes(name)
        ? 2
        : Number(method !== 'GET');
  return routes.toSorted((first, second) => rankOf(first) - rankOf(second));
}

test('the public routes and the admin routes are these and no others', () => {
  const namesOf = (routes) => routes.map(({ name }) => name);
  expect(namesOf(ALL.filter((route) => route.public))).toEqual(PUBLIC);
  expect(namesOf(ALL.filter((route) => route.admin))).toEqual(
    namesOf(ALL.filter(({ name, path }) => ADMIN_PATHS.test(path) && name !== 'getTenant')),
  );
});

test("every route refuses no key, a revoked key and another tenant's key, and serves its owner", async () => {
  const { service, records, owner, stranger, newKey, mint, attempt, expectStatus, readEverything } =
    await setUp();
  const revoked = await newKey('owner');
  const orphan = await mint(revoked.secret, records.conversationId, Object.keys(SCOPES));
  await service.client.revokeKey(revoked.id);
  const before = await readEverything();
  const { conversationId, finishedId, waitingId, actionId, profileId, webhookId, fileId } = records;
  const secrets = new RegExp(
    [
      MARK,
      conversationId,
      finishedId,
      waitingId,
      actionId,
      webhookId,
      fileId,
      ...Object.values(records.uhp.ids),
    ].join('|'),
  );

  for (const route of ALL.filter((each) => each.public)) await expectStatus(route, undefined, route.status);
  for (const route of GUARDED) {
    for (const secret of [undefined, 'a-guess', revoked.secret, orphan])
      await expectStatus(route, secret, 401);
    const namesARecord = route.path.includes('{') || STARTERS.includes(route.name);
    if (route.admin) await expectStatus(route, stranger, 403);
    else if (namesARecord && !SHARED_IDS.includes(route.name)) await expectStatus(route, stranger, 404);
    else {
      const unfiltered = await attempt(route, stranger, { filtered: false });
      expect.soft(unfiltered.status, route.name).toBe(route.status);
      const { text } = route.query ? await attempt(route, stranger) : unfiltered;
      expect.soft(unfiltered.text + text, route.name).not.toMatch(secrets);
    }
    // What the stranger saved under the owner's id is the stranger's own, and must not answer later requests.
    if (route.name === 'saveProfile') await service.connect({ apiKey: stranger }).deleteProfile(profileId);
    if (route.name === 'saveEndpoint')
      await service.connect({ apiKey: stranger }).releaseEndpoint(records.endpointId);
    if (route.name === 'saveEnvironment')
      await service.connect({ apiKey: stranger }).deleteEnvironment(records.environmentId);
  }
  expect(await readEverything()).toEqual(before);

  for (const route of inSafeOrder(GUARDED))
    await expectStatus(route, route.admin ? ADMIN_KEY : owner, REFUSED[route.name] ?? route.status);

  const suite = serverSuite({ baseUrl: service.url, apiKey: owner, otherTenantApiKey: stranger });
  const { results } = await runSuite(suite, { only: ['AUTH-1', 'AUTH-3', 'AUTH-4', 'IDM-6'] });
  expect(results.filter(({ status }) => status !== 'passed')).toEqual([]);
}, 90_000);

test('every route refuses a token that is out of scope or for another conversation, though an admin made it', async () => {
  const { service, records, mint, expectStatus, readEverything } = await setUp();
  const { secret: admin } = await service.client.createKey({ tenant: 'owner', name: 'minter', admin: true });
  const { id: elsewhere } = await service.connect({ apiKey: admin }).createConversation();
  const scopes = Object.keys(SCOPES);
  const foreign = await mint(admin, elsewhere, scopes);
  const holding = (wanted) => mint(admin, records.conversationId, wanted);
  const scopeOf = ({ name }) => scopes.find((scope) => SCOPES[scope].includes(name));
  const before = await readEverything();

  for (const route of GUARDED) {
    const needed = scopeOf(route);
    await expectStatus(route, await holding(scopes.filter((scope) => scope !== needed)), 403);
    await expectStatus(route, foreign, needed ? 404 : 403);
  }
  expect(await readEverything()).toEqual(before);

  for (const route of inSafeOrder(GUARDED.filter(scopeOf)))
    await expectStatus(route, await holding([scopeOf(route)]), route.status);
}, 90_000);
