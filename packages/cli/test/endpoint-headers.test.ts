// biome-ignore-all lint/suspicious/noTemplateCurlyInString: it is the config file's own syntax.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { gatewaySettings } from '../src/config/endpoints.ts';

const sourceOf = (main) => ({
  content: { endpoints: { main } },
  refuse(path, message) {
    throw new Error(`${path.join('.')} ${message}`);
  },
});
const ofVendor = (api, source?) => gatewaySettings(source).vendorEndpoints.find((each) => each.api === api);

beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (/^(ANTHROPIC|OPENAI)_/.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

test("the variables that a vendor's SDK turns into headers reach its endpoint", () => {
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'Anthropic-Workspace-Id: wrkspc_1\r\n\nx-trace:a: b');
  expect(ofVendor('anthropic')).toBeUndefined();
  vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'token');
  vi.stubEnv('OPENAI_API_KEY', 'key');
  vi.stubEnv('OPENAI_PROJECT_ID', 'proj_1');
  expect([ofVendor('anthropic').headers, ofVendor('openai').headers]).toEqual([
    { authorization: 'Bearer token', 'anthropic-workspace-id': 'wrkspc_1', 'x-trace': 'a: b' },
    { 'openai-project': 'proj_1' },
  ]);
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'a-secret-alone');
  expect(() => ofVendor('anthropic')).toThrow(
    /^ANTHROPIC_CUSTOM_HEADERS must hold one "Name: value" on each line.$/,
  );
});

test('a header in the config file takes a variable, which then does not go to the vendor', () => {
  const headers = { authorization: 'Bearer ${ANTHROPIC_AUTH_TOKEN}' };
  const source = sourceOf({ api: 'anthropic', baseUrl: 'http://127.0.0.1:1', headers });
  expect(() => gatewaySettings(source)).toThrow(
    'endpoints.main.headers.authorization names ANTHROPIC_AUTH_TOKEN, which is not set',
  );
  vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'to$&ken');
  expect(gatewaySettings(source).endpoints.main.headers).toEqual({ authorization: 'Bearer to$&ken' });
  expect(ofVendor('anthropic', source)).toBeUndefined();
});
