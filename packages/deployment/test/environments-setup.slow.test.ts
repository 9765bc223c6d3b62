import { once } from 'node:events';
import { cpSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { openPostgresStore, openSqliteStore } from '@harness-runtime/store-sql';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { deploy, repository, SECRET } from './environments-support.ts';
import { filesUnder, scratch, shellProvider } from './files-support.ts';

const { sandbox, reason } = await openSandbox();
beforeEach(({ skip }) => skip(!sandbox, reason));

const secrets = { TOKEN: SECRET };
const installs = (path, text) =>
  `mkdir -p $(dirname ${path}); printf '#!/bin/sh\\n%s\\n' "${text}" > ${path}; chmod +x ${path}`;
const WAITS = 'echo waiting; sleep 600';
const holdersOf = (directory) =>
  filesUnder(directory).filter((path) => lstatSync(path).isFile() && readFileSync(path).includes(SECRET));

test('no secret reaches the log or the agent, and every provider gets the tools', async () => {
  const other = shellProvider([]);
  other.manifest.id = 'other';
  const root = scratch();
  const { runtime, dataDir, converse, run, finish } = await deploy({
    sandbox,
    roots: [root],
    providers: [other],
  });
  const setup = [
    'for place in ~/.npmrc /tmp/t $TMPDIR/t .npmrc; do echo "token=$TOKEN" > $place; done; chmod 400 .npmrc',
    'mkdir -p ~/.docker ~/.cargo/bin; echo $TOKEN | rev | tee ~/.docker/config.json > ~/.cargo/credentials.toml',
    'git config http.extraHeader "Basic $(printf user:$TOKEN | base64)"; echo "$TOKEN $SHORT" > ~/.cargo/bin/log',
    'mkdir node_modules; echo "$SHORT" | tee node_modules/word > .env; touch tracked; sleep 600 &',
    `${installs('~/.local/bin/greet', 'echo hello')}; ${installs('tools/own', 'echo own')}`,
    'greet; own; echo $TOKEN; printf $TOKEN | base64; echo $SHORT',
  ];
  const environment = {
    setup,
    env: { PATH: 'tools:$PATH' },
    secrets: { ...secrets, SHORT: 'postgres', IN_PROJECT: 'one word' },
  };
  const id = await converse(environment, repository(root));
  const look =
    'greet; own; cat .npmrc .env node_modules/word tracked; git config http.extraHeader; env; cat /proc/*/comm; cd ~/../../tools; find . -type f';
  const seen = await run(id, look, { check: { command: 'greet' } });

  expect(seen).toMatchObject({ state: 'succeeded', changed: [] });
  expect(seen.setupOutput).toMatch(/^hello\nown\n\*\*\*\n\*\*\*\S*\n\*\*\*\n$/);
  expect(seen.finalOutput).toMatch(/^hello\nown\ntoken=\*{22}\n\*{8}\npostgres\none word\nBasic \w+\*{28}/);
  expect(seen.finalOutput).not.toMatch(/TOKEN|^sleep$|config.json|credentials|\.\/\.npmrc/m);
  expect(seen.notices.find(({ code }) => code === 'SETUP_SECRET_REMOVED').message).toContain(
    '.env, .git/config, .npmrc, ~/.cargo/bin/log',
  );
  expect([JSON.stringify(seen.events).includes(SECRET), holdersOf(dataDir)]).toEqual([false, []]);

  const request = {
    conversationId: id,
    providerId: 'other',
    input: '~/.local/bin/greet',
    config: { policy: { default: 'allow' } },
  };
  expect(await finish((await runtime.startExecution(request)).id)).toMatchObject({
    commands: [],
    finalOutput: 'hello\n',
  });
});

test('a fork and a rewind keep what was installed, and setup never runs on what an agent changed', async () => {
  const root = scratch();
  const { runtime, call, save, converse, run, finish } = await deploy({ sandbox, roots: [root] });
  const setup = [
    `mkdir node_modules; echo dep > node_modules/dep; echo two > tracked; ${installs('~/bin/greet', 'echo hello')}`,
    installs('node_modules/.bin/show', 'cat $PWD/node_modules/dep'),
  ];
  const workspace = repository(root);
  const id = await converse({ setup, secrets, env: { MODE: 'test' } }, workspace);
  const first = await run(id, 'echo work > work');
  const look = 'node_modules/.bin/show; cat tracked work; greet; echo $MODE';
  const whole = { commands: [], finalOutput: 'dep\ntwo\nwork\nhello\ntest\n' };

  await save({ setup: ['false'], secrets });
  const fork = await runtime.forkConversation(id, {});
  expect(fork.environmentId).toBe('dev');
  expect(await run(fork.id, `${look}; echo changed > node_modules/dep; rm ~/bin/greet`)).toMatchObject(whole);
  await run(id, 'rm work tracked');
  await runtime.rewindConversation(id, { executionId: first.id });
  expect(await run(id, look)).toMatchObject(whole);

  await call('PUT', '/profiles/p', {
    providerId: 'shell',
    environmentId: 'dev',
    config: { policy: { default: 'allow' } },
  });
  const byProfile = async (conversationId) =>
    finish((await runtime.startExecution({ conversationId, profileId: 'p', input: 'true' })).id);
  const plain = await runtime.createConversation({});
  const untouched = await runtime.forkConversation(plain.id, {});
  const early = await run(plain.id, 'true');
  for (const each of [plain, await runtime.forkConversation(plain.id, {})])
    expect(await byProfile(each.id)).toMatchObject({
      commands: [],
      error: { code: 'SETUP_FAILED', message: expect.stringContaining('already worked') },
    });
  expect(await byProfile(untouched.id)).toMatchObject({ commands: ['false'] });

  await save({ setup: ['true'] });
  expect(await byProfile(plain.id)).toMatchObject({ commands: ['true'], state: 'succeeded' });
  await expect(runtime.rewindConversation(plain.id, { executionId: early.id })).rejects.toThrow(
    'before the conversation was set up',
  );
});

test('setup can be cancelled, has limits, and logs a bounded part of its output', async () => {
  const root = scratch();
  const { runtime, dataDir, call, converse, start, finish, run, outputBegins } = await deploy({
    sandbox,
    roots: [root],
  });
  const id = await converse({ setup: [`echo $TOKEN > .npmrc; ${WAITS}`], secrets }, repository(root));
  const started = await start(id, 'true');
  await outputBegins(started.id);
  await expect(runtime.forkConversation(id, {})).rejects.toThrow('Setup is under way');
  for (const part of ['files/.npmrc', 'archive', 'patch'])
    expect(await call('GET', `/conversations/${id}/${part}`)).toMatchObject({ status: 409 });
  await runtime.cancelExecution(started.id);
  expect([(await finish(started.id)).state, holdersOf(dataDir)]).toEqual(['cancelled', []]);

  const { setupOutput } = await run(await converse({ setup: ['seq 500000'] }), 'true');
  expect(setupOutput).toMatch(/^1\n2\n.*\n\[\d+ characters are left out\.\]\n.*\n500000\n$/s);
  expect(setupOutput.length).toBeLessThan(2 ** 20 + 2 ** 15);

  const small = await deploy({ sandbox: (await openSandbox({ limits: { diskMb: 1 } })).sandbox });
  const full = await small.run(
    await small.converse({ setup: ['for n in 1 2 3 4; do head -c 900k /dev/zero > ~/$n; done'] }),
    'true',
  );
  expect(full.error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'sandbox.limits.diskMb' } });

  const hasty = await deploy({ sandbox, limits: { maxSetupMs: 50 } });
  const { error } = await hasty.run(await hasty.converse({ setup: [WAITS] }), 'true');
  expect(error).toMatchObject({ code: 'SETUP_FAILED', details: { limit: 'maxSetupMs' } });
});

/** Leaves a setup as a crash would, with a secret in `.npmrc`. */
async function cutOff(meanwhile = async (_deployment) => {}) {
  const [dataDir, copy] = [scratch(), scratch()];
  const openStore = () => openSqliteStore({ path: join(dataDir, 'test.db') });
  const store = await openStore();
  let isCrashed = false;
  const deleteDocument = async (...given) => !isCrashed && store.deleteDocument(...given);
  const first = await deploy({ dataDir, sandbox, store: { ...store, deleteDocument } });
  const id = await first.converse({
    setup: [`test -e .npmrc || { echo $TOKEN > .npmrc; ${WAITS}; }`],
    secrets,
  });
  const started = await first.start(id, 'cat .npmrc');
  await first.outputBegins(started.id);
  const directory = first.host.conversationDirectory(id);
  cpSync(directory, copy, { recursive: true });
  await meanwhile(first);
  // A server that stops cleans up, and then deletes its copy of the secrets.
  isCrashed = true;
  await first.close();
  rmSync(directory, { recursive: true });
  cpSync(copy, directory, { recursive: true });
  return { started, dataDir, store: await openStore() };
}
const SCRUBBED = { state: 'succeeded', finalOutput: `${'*'.repeat(SECRET.length)}\n` };

test('the next server runs a setup again that was stopped, and clears away one that a crash cut off', async () => {
  const { started, ...left } = await cutOff();
  const ended = await (await deploy({ sandbox, ...left })).finish(started.id);
  expect(ended).toMatchObject(SCRUBBED);
  expect(ended.commands).toHaveLength(2);
});

test('a setup that is cancelled after a crash leaves no secret and no patch', async () => {
  const { started, ...left } = await cutOff();
  await left.store.append('default', started.id, [{ type: 'run.cancelling', data: {} }]);
  const { finish, run } = await deploy({ sandbox, ...left });
  expect(await finish(started.id)).toMatchObject({ state: 'cancelled', changed: [] });
  expect(holdersOf(left.dataDir)).toEqual([]);
  expect(await run(started.conversationId, 'cat .npmrc')).toMatchObject(SCRUBBED);
});

test.for([
  [
    'changed',
    'succeeded',
    ({ save }) => save({ setup: ['true'], secrets: { TOKEN: 'another-value-entirely' } }),
  ],
  ['deleted', 'failed', ({ call }) => call('DELETE', '/environments/dev')],
])('a secret that was %s before the recovery from a crash is scrubbed too', async ([, state, meanwhile]) => {
  const { started, ...left } = await cutOff(meanwhile);
  const copies = async () =>
    (await left.store.listDocuments('default', 'setup-secrets', { limit: 9 })).values;
  expect(await copies()).toEqual([expect.stringMatching(/^v1\./)]);
  expect(await (await deploy({ sandbox, ...left })).finish(started.id)).toMatchObject({ state });
  expect([holdersOf(left.dataDir), await copies()]).toEqual([[], []]);
});

test("setup has a network of its own, within the operator's", async () => {
  const registry = createServer((_, response) => response.end('package'));
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void registry.close());
  const address = `127.0.0.1:${registry.address().port}`;
  const closed = await openSandbox({ network: 'none', setupNetwork: [address] });
  const { save, converse, run } = await deploy({ sandbox: closed.sandbox });
  const download = `curl -fs http://${address} || echo refused`;
  expect(await run(await converse({ setup: [download], network: [address] }), download)).toMatchObject({
    setupOutput: 'package',
    finalOutput: 'refused\n',
  });
  expect(await run(await converse({ setup: [download] }), 'true')).toMatchObject({
    setupOutput: 'refused\n',
  });
  expect(await save({ setup: [], network: 'public' })).toMatchObject({
    status: 403,
    details: { setting: 'sandbox.setupNetwork' },
  });
});

test('a refused connection is told once, while the command still runs', async () => {
  const registry = createServer();
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void registry.close());
  const download = `curl -s --noproxy '' https://127.0.0.1:${registry.address().port}`;
  const { runtime, converse, start, finish } = await deploy({ sandbox });
  const { id } = await start(await converse({ setup: [`until ${download}; do sleep 0.1; done`] }), 'true');
  for await (const { data } of runtime.streamEvents(id)) if (data.code === 'NETWORK_REFUSED') break;
  await runtime.cancelExecution(id, {});
  const { state, notices } = await finish(id);
  expect(state).toBe('cancelled');
  expect(notices.filter(({ code }) => code === 'NETWORK_REFUSED')).toHaveLength(1);
});

test('a conversation takes its setup along to another node', async ({ skip }) => {
  skip(Boolean(withoutPostgres), withoutPostgres);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const [url, blobs] = [await postgres.createDatabase(), { directory: scratch() }];
  const open = async () => deploy({ sandbox, blobs, store: await openPostgresStore({ url }) });
  const first = await open();
  const setup = ['echo dep > dep', installs('~/.local/bin/show', 'cat $PWD/dep')];
  const id = await first.converse({ setup, env: { MODE: 'test' } });
  await first.run(id, 'true');
  await first.close();
  expect(await (await open()).run(id, '~/.local/bin/show; echo $MODE')).toMatchObject({
    commands: [],
    finalOutput: 'dep\ntest\n',
  });
});
