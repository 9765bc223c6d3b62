import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { gatewaySettings } from '../src/config/endpoints.ts';
import { ConfigFileSchema } from '../src/config/schema.ts';
import { loadSettings } from '../src/config/settings.ts';
import { UsageError } from '../src/exit.ts';
import { HARNESSES } from '../src/harnesses.ts';
import { newUser } from './support.ts';

const extra = (id) => `providers:\n  ${id}: { type: codex }\n`;
const usesMain = 'providers:\n  codex:\n    endpoint: main\n';

async function idsOf(user, args = [], env = {}) {
  const { stdout, stderr } = await user.harness(['providers', '--json', ...args], { env });
  expect(stderr).toBe('');
  return JSON.parse(stdout)
    .providers.map(({ id }) => id)
    .slice(HARNESSES.length, -1);
}

test.each([
  [
    'providers:\n  codex:\n    modle: x\n',
    'line 3: providers.codex.modle is not a known key. The nearest is "model"',
  ],
  [
    '\nlimits: { concurency: 2 }',
    'line 2: limits.concurency is not a known key. The nearest is "concurrency"',
  ],
  ['sandbox: { mode: on }', 'line 1: sandbox.mode must be one of: auto, required, off'],
  ['sandbox: { network: github.com }', 'sandbox.network must be public, open, none, or a list'],
  ['sandbox:\n  network: [public, *.example.com]', 'line 2: not valid YAML: a value that begins with *'],
  [
    'tenants:\n  grants:\n    acme: { logins: [codex, claude] }',
    'line 3: tenants.grants.acme.logins.1 must be a harness that can sign in',
  ],
  [
    'tenants:\n  grants:\n    acme: { gitCredentials: [shop] }',
    'line 3: tenants.grants.acme.gitCredentials.0 must be a name under git.credentials',
  ],
  [
    'git:\n  credentials:\n    shop: { url: https://git.invalid/shop, passwordEnv: UNSET_TOKEN }',
    'line 3: git.credentials.shop.passwordEnv names UNSET_TOKEN, which is not set',
  ],
  [
    'git:\n  credentials:\n    shop: { url: git.invalid/*, passwordEnv: PATH }',
    'line 3: git.credentials.shop.url must look like https://',
  ],
  [
    'endpoints:\n  main: { api: openai, headers: { Authorization: Bearer $TOKEN } }',
    'line 2: endpoints.main.headers.Authorization names a variable without braces',
  ],
  ['sandbox: { limits: { memoryMb: 4G } }', 'sandbox.limits.memoryMb must be a whole number from 1'],
  ['sandbox: { limits: { processes: 0 } }', 'sandbox.limits.processes must be a whole number from 1'],
  ['server: { corsOrigins: ["https://app.test/"] }', 'must be an origin with no path or wildcard'],
  ['prices: { m: { inputPerMTok: 1 } }', 'prices.m.outputPerMTok is missing'],
  ['tenants: { defaults: { budget: { maxCost: 5 } } }', 'The nearest is "maxCostUsd"'],
  ['workspaces:\n  roots: /srv', 'line 2: workspaces.roots must be a list'],
  ['files:\n  maxUploadBytes: 10MB', 'line 2: files.maxUploadBytes must be a number, with no quotes or unit'],
  [usesMain, 'line 3: providers.codex.endpoint names "main", which is not under endpoints'],
  [
    `${usesMain}endpoints:\n  main: { api: openai, apiKeyEnv: MY_KEY }`,
    'line 5: endpoints.main.apiKeyEnv names MY_KEY, which is not set',
  ],
  ['providers:\n  claude: { model: x }', 'line 2: providers.claude is not built in, so it needs a type'],
  [
    'providers:\n  codex: { env: { LEVEL: 1.10 } }',
    'providers.codex.env.LEVEL must be text. Put it in quotes',
  ],
  [
    'limits:\n  concurrency:\u00a02\n  stopGraceMs: 5',
    'line 2: not valid YAML: the line holds a no-break space',
  ],
  ['providers:\n  mine: { type: acp }', 'line 2: providers.mine needs a command'],
  ['providers:\n  mine: { type: acp, command: x, model: y }', 'providers.mine.model cannot be passed'],
  ['providers:\n  codex: { args: [x] }', 'providers.codex.args is not for the type codex'],
  [
    'providers:\n  mine: { type: acp, command: x, args: ["{{modle}}"] }',
    'holds {{modle}}, which is not one of',
  ],
  [
    'providers:\n  mine: { type: acp, command: x, files: { ../a: b } }',
    "must be a path under the harness's home",
  ],
  ['providers:\n  mine: { type: acp, command: x, args: ["{{instructions}}"] }', 'Put them in files'],
  ['providers:\n  terminal: { command: sh }', 'needs enabled: true or false'],
  ['providers:\n  gemini: { type: acp, command: x }', 'cannot change a built-in provider'],
  ['providers:\n  codex:\n    model:\u00a0x', 'line 3: the line holds a no-break space'],
  ['limits: {}\nlimits: {}', 'line 2: not valid YAML'],
  [Buffer.from('\ufefflimits: {}', 'utf16le'), 'Save it as UTF-8'],
])('a wrong config file is refused with its cause: %#', async (content, message) => {
  const user = await newUser();
  const path = await user.write('c.yaml', content);
  const error = await loadSettings(path, user.home).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(path);
  expect(error.message).toContain(message);
});

test('a key pasted in place of its variable is not repeated', async () => {
  const user = await newUser();
  const path = await user.write('c.yaml', 'endpoints:\n  main: { api: openai, apiKeyEnv: sk-pasted }');
  const { code, stderr } = await user.harness(['providers', '--config', path]);
  expect(code).toBe(2);
  expect(stderr).toContain(path);
  expect(stderr).toContain('must be the name of an environment variable');
  expect(stderr).not.toContain('sk-pasted');
});

test('the file comes from --config, HARNESS_CONFIG or the config directory, and never from the project', async () => {
  const user = await newUser();
  for (const name of ['harness.yaml', 'config.yaml', 'harness-runtime/config.yaml']) {
    await user.write(`project/${name}`, extra('from-project'));
  }
  await user.write('home/.config/harness-runtime/config.yaml', extra('from-home'));
  const env = { HARNESS_CONFIG: await user.write('variable.yaml', extra('from-variable')) };
  const option = await user.write(
    'option.json',
    '\ufeff{\r\n\t"providers": {"from-option": {"type": "codex"}},\r\n\t"limits": null\r\n}',
  );
  expect(await idsOf(user, [], { XDG_CONFIG_HOME: '.' })).toEqual(['from-home']);
  await user.write('project/.config/harness-runtime/config.yaml', extra('from-project'));
  expect(await idsOf(user, [], { HOME: '' })).toEqual([]);
  expect(await idsOf(user, [], env)).toEqual(['from-variable']);
  expect(await idsOf(user, ['--config', option], env)).toEqual(['from-option']);
  expect((await user.harness(['providers', '--config', 'absent.yaml'])).stderr).toContain('does not exist');
});

test('a key that the file sends to its own address is not offered to the vendor', () => {
  vi.stubEnv('OPENAI_API_KEY', 'of-a-router');
  vi.stubEnv('OPENAI_BASE_URL', '');
  onTestFinished(() => vi.unstubAllEnvs());
  const router = { api: 'openai-chat', baseUrl: 'http://127.0.0.1:1/v1', apiKeyEnv: 'OPENAI_API_KEY' };
  const offered = (endpoints) =>
    gatewaySettings({ content: { endpoints } }).vendorEndpoints.filter(
      ({ apiKey }) => apiKey === 'of-a-router',
    ).length;
  expect([offered({}), offered({ router })]).toEqual([2, 0]);
});

test('the schema converts to a JSON Schema that forbids unknown keys', () => {
  expect(z.toJSONSchema(ConfigFileSchema, { io: 'input' })).toMatchObject({
    additionalProperties: false,
    properties: { endpoints: { description: expect.any(String) } },
  });
});
