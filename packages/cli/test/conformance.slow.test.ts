import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

const providerModule = (reply) => `
setInterval(() => {}, 1000);
export default {
  manifest: { id: 'own', name: 'Own', version: '1', protocolVersion: '${PROTOCOL_VERSION}', topologies: ['embedded'], capabilities: {} },
  open: () => ({ run: (turn) => turn.emit({ type: 'output.text.done', data: { messageId: 'm', text: ${reply} } }) }),
};`;

async function reportOf(user, args, options) {
  const { code, stdout, stderr } = await user.harness(['conformance', '--json', ...args], options);
  expect(stdout, stderr).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}

test('a server is checked by URL, with the key from the environment', async () => {
  const user = await newUser();
  const { url } = await user.serve([], { env: { HARNESS_ADMIN_KEY: 'admin' } });
  const args = ['--url', url, '--only', 'key'];
  const report = await reportOf(user, args, { env: { HARNESS_API_KEY: 'admin' } });
  expect(report).toMatchObject({ code: 0, failed: 0 });
  expect(report.passed).toBeGreaterThan(0);
  expect((await user.harness(['conformance', '--key', 'wrong', ...args])).code).toBe(1);
});

test.each([
  ['claude-code', 'subagent', []],
  ['codex', 'asks a question', ['--api', 'anthropic']],
])('%s is checked on the scripted model', async (id, only, more) => {
  const user = await newUser();
  await user.withHarnesses();
  const report = await reportOf(user, ['--provider', id, '--only', only, ...more]);
  expect(report).toMatchObject({ code: 0, suite: `provider ${id}`, skipped: 0 });
  expect(report.passed).toBeGreaterThan(0);
  expect(await user.leftInTemp()).toEqual([]);
});

test('a provider module passes or fails on its merits, even if it leaves a timer running', async () => {
  const user = await newUser();
  await user.write('project/good.mjs', providerModule('turn.input'));
  await user.write('project/bad.mjs', providerModule('"something else"'));
  await user.write('project/driver.mjs', 'export default { say: (input) => ({ input }) };');
  const check = (module) => reportOf(user, ['--provider', module, '--driver', 'driver.mjs']);
  expect(await check('./good.mjs')).toMatchObject({ code: 0, ok: true });
  expect(await check('./bad.mjs')).toMatchObject({ code: 1, ok: false });
});

test('a store module is checked, with a JUnit report in a file', async () => {
  const user = await newUser();
  const core = new URL('../../core/src/index.ts', import.meta.url);
  const store = await user.write('store.mjs', `export { createMemoryStore as open } from '${core}';`);
  const result = await user.harness([
    'conformance',
    '--store',
    store,
    '--format',
    'junit',
    '--output',
    'r.xml',
  ]);
  expect(result).toMatchObject({ code: 0, stdout: '' });
  expect(await readFile(join(user.project, 'r.xml'), 'utf8')).toMatch(/tests="[1-9]\d*" failures="0"/);
});

test.each([
  [[], 'one of --url, --provider and --store'],
  [['--provider', 'claude'], 'Built in are: claude-code'],
  [['--provider', './own.mjs'], 'needs --driver'],
  [['--provider', 'mock', '--api', 'gemini'], 'mock takes none'],
  [['--store', 'empty.mjs'], 'needs `open`'],
  [['--store', 'memory', '--output', 'absent/r.xml'], 'Cannot write the report'],
])('conformance %j is a usage error', async (args, message) => {
  const user = await newUser();
  await user.write('project/empty.mjs', '');
  await user.write('project/own.mjs', providerModule('turn.input'));
  expect(await user.harness(['conformance', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
