import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '@harness-runtime/sdk';
import { expect, onTestFinished } from 'vitest';

const MARKUP = '<img src=x onerror=alert(1)>';

/** `look` is called at each screen worth checking, with its name. */
export async function settingsSteps({ errors, page, client, url }, look = async () => {}) {
  const peer = await startPeer();
  const dialog = page.getByRole('dialog');
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
  const fill = (label, text, within = dialog) => within.getByLabel(label, { exact: true }).fill(text);
  const row = (name) => page.getByRole('group', { name, exact: true });
  const open = (name) =>
    page.getByRole('navigation', { name: 'Settings' }).getByRole('link', { name }).click();
  async function choose(label, option) {
    await page.getByRole('combobox', { name: label }).click();
    await page.getByRole('option', { name: option, exact: true }).click();
  }
  async function confirm(verb, name) {
    await row(name).getByRole('button', { name: verb }).click();
    await press(verb, page.getByRole('alertdialog'));
    await page.getByRole('alertdialog').waitFor({ state: 'detached' });
  }

  await page.goto(`${url}/#/settings/keys`);
  await press('Create key');
  await fill('Name', MARKUP);
  await press('Create', dialog);
  const secret = await dialog.locator('pre').textContent();
  await look('key-secret');
  await press('Done');
  const holder = createClient({ baseUrl: url, apiKey: secret });
  await holder.listProfiles();
  expect(await page.content()).not.toContain(secret);
  await confirm('Revoke', MARKUP);
  await expect(holder.listProfiles()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });

  await open('Endpoints');
  await press('Add endpoint');
  await choose('API', 'OpenAI Chat Completions');
  await fill('Base URL', peer.url);
  await fill('API key', 'model-secret');
  await fill('Name (optional)', 'Local');
  await fill('Only for these harnesses (optional)', 'agent');
  await look('endpoint-form');
  await press('Save and test');
  await press('Edit', row('Local'));
  await fill('Name (optional)', 'Renamed');
  await press('Save and test');
  await press('Test', row('Renamed'));
  await row('Renamed').getByText('lists 1 model').waitFor();
  expect(new Set(peer.keys)).toEqual(new Set(['Bearer model-secret']));
  await look('endpoints');

  await open('Profiles');
  await page.getByRole('link', { name: 'New profile' }).click();
  await fill('Id', 'reviewer', page);
  await choose('Harness', (await client.getProvider('agent')).name);
  await fill('Model', 'house-model', page);
  await page.getByLabel('Skill folder').setInputFiles(await skillFolder());
  await row('house-style').waitFor();
  await press('Add server');
  await fill('Name', 'tickets');
  await fill('URL', `${peer.url}/mcp`);
  await fill('Headers', 'Authorization: Bearer mcp-secret');
  await press('Add', dialog);
  await press('Add rule');
  await fill('Pattern of rule 1', 'git *', page);
  await press('Save profile');
  await row('reviewer').getByRole('link', { name: 'Edit' }).click();
  await row('tickets').getByText('kept').waitFor();
  await fill('Instructions', 'Be brief.', page);
  await look('profile-editor');
  await press('Save profile');
  await row('reviewer').waitFor();
  await look('profiles');

  await open('Webhooks');
  await press('Add webhook');
  await fill('URL', `${peer.url}/hook`);
  await press('Add', dialog);
  expect(await dialog.locator('pre').textContent()).toMatch(/^whsec_/);
  await press('Done');

  // The edit kept the skill's files and the server's header, which the page never saw again.
  expect(await client.run({ profileId: 'reviewer', input: 'Hello' })).toMatchObject({ state: 'succeeded' });
  expect(peer.keys).toContain('Bearer mcp-secret');
  expect(peer.prompts.join()).toContain('Be brief.');
  expect(peer.prompts.join()).toContain('How we write');

  await expect.poll(async () => (await client.listWebhooks()).webhooks[0].lastFailure).toBeDefined();
  await press('Deliveries');
  await page.getByText('Still owed: 1').waitFor();
  await look('webhooks');
  await confirm('Delete', `${peer.url}/hook`);

  await open('Usage');
  await choose('Grouping', 'By model');
  await page.getByRole('row', { name: /house-model No price/ }).waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download CSV')]);
  expect(await readFile(await download.path(), 'utf8')).toContain('house-model,1,70,30,0,0,0,0,100,,\r\n');
  await look('usage');

  await open('API reference');
  await page.getByRole('searchbox').fill('post executions start');
  await page.getByText('Start an execution').click();
  await page.getByText('requiredCapabilities').first().waitFor();
  await look('reference');

  await open('Profiles');
  await row('reviewer').getByRole('link', { name: 'Edit' }).click();
  await fill('Instructions', 'Too late.', page);
  const theirs = await client.saveProfile('reviewer', { providerId: 'mock' });
  await press('Save profile');
  await page.getByText('was changed after you opened it').waitFor();
  expect(await client.getProfile('reviewer')).toEqual(theirs);
  await expect.poll(() => errors).toEqual([expect.stringContaining('status of 412')]);
  errors.length = 0;
  await press('Cancel');
  await confirm('Delete', 'reviewer');
  await open('Endpoints');
  await confirm('Delete', 'Renamed');
  await expect(client.getProfile('reviewer')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect((await client.listWebhooks()).webhooks).toEqual([]);
  expect((await client.listEndpoints()).endpoints.map(({ name }) => name)).not.toContain('Renamed');
}

async function skillFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'skill-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, 'notes'));
  await writeFile(join(folder, 'notes/words.md'), 'Plain ones.');
  await writeFile(join(folder, 'SKILL.md'), '---\nname: house-style\ndescription: How we write\n---\n');
  return folder;
}

/** One loopback server that is a model endpoint, an MCP server with no tools, and a receiver that is down. */
async function startPeer() {
  const keys = [];
  const prompts = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const send = (type, text) => response.writeHead(200, { 'content-type': type }).end(text);
    const json = (value) => send('application/json', JSON.stringify(value));
    if (request.url === '/hook') return response.writeHead(503).end();
    keys.push(request.headers.authorization);
    if (request.url.startsWith('/models')) return json({ data: [{ id: 'house-model' }] });
    if (request.url === '/mcp') {
      const { id, params } = JSON.parse(body || '{}');
      if (id === undefined) return response.writeHead(body ? 202 : 405).end();
      const about = { capabilities: { tools: {} }, serverInfo: { name: 'tickets', version: '1' } };
      return json({
        jsonrpc: '2.0',
        id,
        result: { ...about, protocolVersion: params?.protocolVersion, tools: [] },
      });
    }
    prompts.push(body);
    const chunk = {
      choices: [{ index: 0, delta: { role: 'assistant', content: 'Hi' }, finish_reason: 'stop' }],
      usage: { prompt_tokens: 70, completion_tokens: 30, total_tokens: 100 },
    };
    send('text/event-stream', `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, keys, prompts };
}
