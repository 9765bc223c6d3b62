import { readFileSync } from 'node:fs';
import { mock } from '@harness-runtime/provider-mock';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { UHP_ROUTES } from '../src/uhp.ts';
import { begin, formOf, playing, runScript, shell, until } from './sessions-support.ts';
import { serve } from './support.ts';

const document = parse(readFileSync(new URL('../../../openapi/uhp.yaml', import.meta.url), 'utf8'));
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, 'uhp');
const SKILL = '---\nname: notes\ndescription: Takes notes.\n---\nTake notes.\n';
const MANIFEST = { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json', name: 'kit' };

/** A harness's feed never ends, so it is left at its first text. */
async function framesOf({ body }) {
  let text = '';
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/"event":\{"type":"response\.output_text\.delta".*\n/.test(text)) break;
  }
  const frames = [...text.matchAll(/^data: (.*)\n/gm)].map(([, data]) => JSON.parse(data));
  expect(frames.length).toBeGreaterThan(2);
  return frames;
}

test('a real reply of every operation fits the document', async () => {
  const server = await serve({ providers: [mock(), shell] });
  const untried = new Set(Object.keys(UHP_ROUTES));
  async function call(operationId, parameters = {}, { query = '', body, status = 200 } = {}) {
    untried.delete(operationId);
    const { method, path } = UHP_ROUTES[operationId];
    const target = path.replace('/uhp', '').replace(/\{(\w+)\}/g, (_, name) => parameters[name]);
    const reply = await server.send(method, target + query, body);
    expect(reply.status, operationId).toBe(status);
    const { content } = document.paths[path][method.toLowerCase()].responses[status];
    const [type] = reply.headers.get('content-type').split(';');
    const { schema } = content[type] ?? content['*/*'];
    if (schema.format === 'binary') return reply.text();
    const values = type === 'application/json' ? [await reply.json()] : await framesOf(reply);
    const fits = ajv.getSchema(`uhp${schema.$ref}`);
    for (const value of values) expect(fits(value) || fits.errors, operationId).toBe(true);
    return values[0];
  }

  for (const operationId of ['getDiscovery', 'listModels', 'listHarnesses']) await call(operationId);
  const written = {
    base: 'shell',
    skills: [{ name: 'notes', content: SKILL }],
    mcp_servers: [{ name: 'off', url: `${server.url}/mcp`, auth: 'secret', enabled: false }],
    plugins: [{ files: [{ path: 'plugin.json', content: JSON.stringify(MANIFEST) }] }],
  };
  const harness = await call('createHarness', {}, { body: written });
  await call('replaceHarness', harness, { body: harness });
  await call('getSkillFiles', { ...harness, name: 'notes' });
  await call('getPluginFiles', { ...harness, name: 'kit' });
  for (const operationId of ['getHarness', 'listHarnessModels', 'exportHarness', 'deleteHarness'])
    await call(operationId, harness);
  await call('getHarness', harness, { status: 404 });

  const responseOf = ({ id }) => ({ id: id.replace('exec_', 'resp_') });
  const endings = [{ input: { title: 'Which?' } }, { fail: { code: 'MODEL_AUTH', message: 'No key.' } }];
  for (const ending of endings) {
    const response = responseOf(await begin(server, playing({ reasoning: 'Hm.' }, { text: 'So.' }, ending)));
    await call('getResponse', response, { query: '?stream=true' });
  }
  const running = await begin(server, playing({ text: 'Wait.' }, { sleepMs: 60_000 }));
  await until(server, running, 'output.text.done');
  await call('followHarness', { id: 'chrn__mock' });
  await call('cancelResponse', responseOf(running));

  const upload = await call('uploadFile', {}, { body: formOf('notes.txt', 'Notes') });
  const source = responseOf(await runScript(server, 'echo made > made.txt'));
  await call('getResponse', source, { query: '?stream=true' });
  const content = [
    { type: 'input_text', text: 'cp notes.txt copy.txt' },
    { type: 'input_file', file_id: upload.id },
  ];
  const body = {
    input: [{ role: 'user', content }],
    previous_response_id: source.id,
    branch: true,
    tools: [],
  };
  const response = await call('createResponse', {}, { body });
  await call('createResponse', {}, { body: { input: 7 }, status: 400 });
  await call('listInputItems', response);

  const session = { id: response.metadata.session_id };
  const { files } = await call('listSessionFiles', session);
  const file = { id: files[0].container_id, fileId: files[0].id };
  await call('downloadContainerFile', file);
  await call('previewContainerFile', file, { status: 501 });
  await call('getSharedView', {}, { query: `?id=${(await call('shareSession', session)).id}` });
  const reads = ['listSessions', 'getSession', 'listTurns', 'downloadSessionArchive', 'getShare'];
  for (const operationId of [...reads, 'revokeShare', 'cancelSession']) await call(operationId, session);
  await call('deleteResponse', response);
  await call('deleteSession', session);
  await call('deleteTrace', session, { status: 404 });
  expect([...untried]).toEqual([]);
});
