import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ADMIN_KEY } from './server.ts';

const SKILL = '---\nname: notes\ndescription: Takes notes.\n---\nTake notes.\n';
const PLUGIN = { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json', name: 'notes' };

/** Makes one record of each kind, and gives their ids under each name that a path segment or a field has for them. */
export async function makeRecords({ url, receiver, repository }, round) {
  async function send(method, path, body?, key = ADMIN_KEY) {
    const response = await fetch(url + path, {
      method,
      headers: {
        authorization: `Bearer ${key}`,
        accept: path.endsWith('/events') ? 'text/event-stream' : '*/*',
      },
      body: body instanceof FormData ? body : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
    return response;
  }
  const post = async (path, body = {}) => (await send('POST', path, body)).json();
  const get = async (path) => (await send('GET', path)).json();

  async function until(type, { id }) {
    let text = '';
    const { body } = await send('GET', `/v1/executions/${id}/events`);
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes(`event: ${type}`)) return;
    }
    throw new Error(`No ${type} in ${text}`);
  }

  async function startWaiting(script, workspace?) {
    const { id: conversationId } = await post('/v1/conversations', { workspace });
    const request = { conversationId, providerId: 'mock', input: 'Go', config: { options: { script } } };
    const execution = await post('/v1/executions', request);
    await until('action.required', execution);
    const { actions } = await get(`/v1/actions?executionId=${execution.id}`);
    return { ...execution, actionId: actions[0].id };
  }

  const form = new FormData();
  form.set('file', new File(['Notes\n'], 'notes.txt'));
  const file = await post('/v1/files', form);
  const webhook = await post('/v1/webhooks', { url: receiver.url });
  const [approval, question] = [{ approval: { title: 'May I?' } }, { input: { title: 'Which?' } }];
  // A tool runs only after the opening snapshot, so the file below counts as a change.
  const read = { tool: { name: 'read', kind: 'read', input: { path: 'notes.txt' } } };
  const finished = await startWaiting([{ reasoning: 'Hm.' }, read, approval, { text: 'Done.' }], {
    path: repository,
  });
  // The mock writes no file, so this stands for its work.
  writeFileSync(join(repository, 'notes.txt'), `Round ${round}\n`);
  await post(`/v1/executions/${finished.id}/actions/${finished.actionId}:respond`, {
    approved: true,
    remember: [{ match: 'notes' }],
  });
  const { rules } = await get(`/v1/conversations/${finished.conversationId}/rules`);
  await until('run.completed', finished);
  const waiting = await startWaiting([round % 2 ? approval : question]);
  const finishedResponse = await get(`/uhp/v1/responses/${finished.id.replace('exec_', 'resp_')}`);
  const sessionWithFiles = finishedResponse.metadata.session_id;
  const { files } = await get(`/uhp/v1/sessions/${sessionWithFiles}/files`);
  const profile = await post('/v1/profiles', { providerId: 'mock' });
  await send('PUT', '/v1/environments/node', { setup: ['echo ready'], secrets: { TOKEN: 'a-secret-value' } });
  const harness = await post('/uhp/v1/harnesses', {
    base: 'mock',
    skills: [{ name: 'notes', content: SKILL, enabled: false }],
    plugins: [{ files: [{ path: 'plugin.json', content: JSON.stringify(PLUGIN) }], enabled: false }],
  });
  const response = await post('/uhp/v1/responses', { input: 'Go', metadata: { harness_id: harness.id } });
  const session = response.metadata.session_id;
  const share = await post(`/uhp/v1/sessions/${session}/share`);
  const endpoint = await post('/v1/endpoints', { api: 'openai', baseUrl: receiver.url });
  const key = await post('/v1/keys', { tenant: 'acme', name: 'test' });
  const spareKey = await post('/v1/keys', { tenant: 'acme', name: 'spare' });
  const scopes = ['read', 'answer', 'respond', 'send'];
  const token = await post(`/v1/conversations/${finished.conversationId}/tokens`, {
    scopes,
    ttlSeconds: 600,
  });
  const link = await post('/v1/sign-in/links');

  const clone = await post('/v1/conversations', {
    workspace: { git: { url: repository } },
    environmentId: 'node',
  });
  const config = { check: { command: 'echo failed; exit 1', maxAttempts: 2 } };
  const checked = await post('/v1/executions', {
    conversationId: clone.id,
    providerId: 'mock',
    input: 'Go',
    config,
  });
  await until('run.failed', checked);

  const groups = {
    'conversations conversationId': [finished.conversationId, waiting.conversationId, clone.id],
    'executions executionId': [finished.id, waiting.id, checked.id],
    'actions actionId input_request_id': [waiting.actionId],
    'providers providerId base': ['mock'],
    'profiles profileId': [profile.id],
    'environments environmentId': ['node'],
    'fileId file_id': [file.id],
    files: [file.id, files[0].id],
    'harnesses harness harness_id X-Harness-Id': [harness.id, 'mock'],
    'responses previous_response_id': [response.id, finishedResponse.id],
    'sessions traces': [session, sessionWithFiles],
    containers: [files[0].container_id],
    'tenants tenant': ['acme', 'org:1/a'],
    'skills plugins name': ['notes'],
    'filename path': ['notes.txt'],
    rules: [rules[0].id],
    keys: [spareKey.id],
    erasures: [(await post('/v1/tenants/former:erase')).id],
    endpoints: [endpoint.id],
    webhooks: [webhook.id],
    id: [share.id],
    secret: [link.secret],
    content: [SKILL],
    ref: ['main'],
    branch: ['main', `round-${round}`],
    groupBy: ['tenant,day', 'metadata.a,execution', 'metadata.\0', 'metadata.a"\'b'],
    Range: ['bytes=0-2', 'bytes=99-', 'bytes=-1', 'bytes=2-1'],
    'Last-Event-ID': ['0', '2', '999999999999999', '9'.repeat(30)],
    options: [{}, { script: [{ fail: { code: 'MODEL_AUTH', message: 'No \0 \ud800 key.' } }] }],
  };
  return {
    keys: [key.secret, token.token],
    known: Object.fromEntries(
      Object.entries(groups).flatMap(([names, values]) => names.split(' ').map((name) => [name, values])),
    ),
    /** So that the next round finds no queue, endpoint or limit in its way. */
    async clear() {
      const isErasing = async () => (await get('/v1/erasures')).erasures.some(({ erasedAt }) => !erasedAt);
      await expect.poll(isErasing, { timeout: 30_000 }).toBe(false);
      for (const kind of ['endpoints', 'tenants', 'webhooks']) {
        for (const { id } of (await get(`/v1/${kind}`))[kind])
          await send('DELETE', `/v1/${kind}/${encodeURIComponent(id)}`);
      }
      for (const state of ['queued', 'running', 'awaiting_approval', 'awaiting_input']) {
        const { executions } = await get(`/v1/executions?state=${state}`);
        for (const { id } of executions) await post(`/v1/executions/${id}:cancel`);
      }
    },
  };
}
