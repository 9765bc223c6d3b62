import { createMemoryStore } from '@harness-runtime/core';
import { expect, test } from 'vitest';
import { deploy, repository, SECRET } from './environments-support.ts';
import { scratch, sh, shellProvider } from './files-support.ts';

test('keeps an environment for its tenant, by version, and never gives or stores a secret in the clear', async () => {
  const store = createMemoryStore();
  const { call, save } = await deploy({ store });
  const saved = await save({ setup: ['true'], env: { CI: '1' }, secrets: { TOKEN: SECRET } });
  expect(saved).toMatchObject({ id: 'dev', setup: ['true'], env: { CI: '1' }, secretNames: ['TOKEN'] });
  expect(await call('GET', '/environments/dev')).toEqual(saved);
  const seen = [
    saved,
    await call('GET', '/environments'),
    await store.listDocuments('default', 'environments', { limit: 9 }),
  ];
  expect(seen).toMatchObject([{}, { environments: [{ id: 'dev' }] }, { values: [expect.anything()] }]);
  expect(JSON.stringify(seen)).not.toContain(SECRET);

  const { secret: key } = await call('POST', '/keys', { tenant: 'other', name: 'other' });
  const asOther = { authorization: `Bearer ${key}` };
  expect(await call('GET', '/environments/dev', undefined, asOther)).toMatchObject({ status: 404 });
  expect(await call('POST', '/conversations', { environmentId: 'dev' }, asOther)).toMatchObject({
    status: 404,
    message: 'There is no environment with the id "dev".',
  });
  const { id: conversationId } = await call('POST', '/conversations', {});
  const { token } = await call('POST', `/conversations/${conversationId}/tokens`, {
    scopes: ['read'],
    ttlSeconds: 600,
  });
  expect(
    await call('GET', '/environments/dev', undefined, { authorization: `Bearer ${token}` }),
  ).toMatchObject({ status: 403 });

  const ifRead = { 'if-match': saved.etag };
  expect(await call('PUT', '/environments/dev', { setup: [] }, ifRead)).toMatchObject({
    status: 200,
    secretNames: [],
  });
  expect(await call('DELETE', '/environments/dev', undefined, ifRead)).toMatchObject({ status: 412 });
  expect(await call('DELETE', '/environments/dev')).toMatchObject({ status: 204 });
  expect(await call('GET', '/environments/dev')).toMatchObject({ status: 404 });
});

test('refuses by name what it could not honour', async () => {
  const remote = shellProvider([]);
  Object.assign(remote.manifest, { id: 'far', topologies: ['remote'] });
  const { call, save, converse } = await deploy({ providers: [remote] });
  for (const [wrong, words] of [
    [{ env: { HOME: '/' } }, 'env.HOME cannot be set'],
    [{ env: { https_proxy: 'x' } }, 'env.https_proxy cannot be set'],
    [{ env: { ANTHROPIC_BASE_URL: 'x' } }, 'env.ANTHROPIC_BASE_URL cannot be set'],
    [{ env: { PATH: '/bin' } }, 'followed by $PATH'],
    [{ env: { A: 'a' }, secrets: { A: 'b' } }, 'env.A is among the secrets too'],
    [{ secrets: { BASH_ENV: 'x' } }, 'secrets.BASH_ENV cannot be set'],
    [{ network: 'none' }, 'sandbox.mode'],
  ])
    expect((await save({ setup: [], ...wrong })).message).toContain(words);
  const conversationId = await converse({ setup: [] });
  const error = await call('POST', '/executions', { conversationId, providerId: 'far', input: 'x' });
  expect(error).toMatchObject({ code: 'CAPABILITY_UNSUPPORTED', details: { setting: 'environmentId' } });
  const profile = await call('PUT', '/profiles/p', { providerId: 'shell', environmentId: 'none' });
  expect(profile).toMatchObject({ status: 404 });
});

test('sets up before the first turn, tries again after a failure, and then keeps the result', async () => {
  const { call, save, converse, run, turns } = await deploy();
  const id = await converse({ setup: ['echo "a $TOKEN"; exit 3', 'echo never'], secrets: { TOKEN: SECRET } });
  const failed = await run(id, 'true');
  expect(failed.error).toMatchObject({
    code: 'SETUP_FAILED',
    details: { step: 1, exitCode: 3, output: 'a ***\n' },
  });
  expect(failed.error.message).toMatch(/exited with 3.*\na \*\*\*$/);
  expect([failed.commands.length, turns]).toEqual([1, []]);

  await save({ setup: ['echo $MODE | tee made'], env: { MODE: 'test' } });
  const first = await run(id, 'echo $MODE > own; cat made', { check: { command: 'test $MODE = test' } });
  expect(first).toMatchObject({ setupOutput: 'test\n', finalOutput: 'test\n', check: { passed: true } });
  expect(first.changed.filter((name) => !name.endsWith('.patch'))).toEqual(['own']);
  const types = first.events.map(({ type }) => type).filter((type) => /^(setup|run)\./.test(type));
  expect(types.slice(1, 6)).toEqual([
    'run.starting',
    'setup.started',
    'setup.output.delta',
    'setup.completed',
    'run.started',
  ]);

  await call('DELETE', '/environments/dev');
  expect(await run(id, 'echo $MODE')).toMatchObject({ commands: [], finalOutput: 'test\n' });
});

test("removes the secrets that setup wrote, and harms none of the user's files, nor what is built or installed", async () => {
  const root = scratch();
  const path = repository(root).git.url;
  sh(
    path,
    `echo .env >> .gitignore; echo ${SECRET} > .env; echo postgres > source; git config own.token ${SECRET}`,
  );
  const { converse, run } = await deploy({ roots: [root] });
  const setup = [
    'echo more >> .env; git config core.hooksPath hooks; cp source built; printf "redis\\0" > program',
    'mkdir node_modules; echo "$XML" | sed -n 1p > node_modules/pom; echo "$XML" > node_modules/settings',
    'echo "$TOKEN $OTHER" > .npmrc',
  ];
  const XML = '<?xml version="1.0"?>\n<key>1234</key>';
  const id = await converse(
    { setup, secrets: { TOKEN: SECRET, WORD: 'postgres', OTHER: 'redis', XML } },
    { path },
  );
  const { notices } = await run(id, 'true');
  expect(notices.find(({ code }) => code === 'SETUP_SECRET_REMOVED').message).toContain(
    'in .npmrc, node_modules/settings. It',
  );
  expect(sh(path, 'git config own.token; cat .env built program node_modules/pom .npmrc')).toBe(
    `${SECRET}\n${SECRET}\nmore\npostgres\nredis\0<?xml version="1.0"?>\n${'*'.repeat(SECRET.length)} *****\n`,
  );
});
