import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

test('a key is made, used, listed and revoked', async () => {
  const user = await newUser();
  const { url } = await user.serve();
  const keys = (...args) => user.harness(['keys', ...args]);
  const made = await keys('create', 'back\u001b[2Jend', '--tenant', 'acme');
  expect(made).toMatchObject({ code: 0, stdout: expect.stringMatching(/^hrk_\w+\n$/) });
  const [id] = /key_\w+/.exec(made.stderr);
  const apiKey = made.stdout.trim();
  const client = createClient({ baseUrl: url, apiKey });
  expect(await client.getTenant('acme')).toEqual({ id: 'acme' });

  const [nobodys, notAdmin] = await Promise.all([keys('create', 'backend'), keys('list', '--key', apiKey)]);
  expect(nobodys).toMatchObject({ code: 2, stderr: expect.stringContaining('--tenant') });
  expect(notAdmin).toMatchObject({ code: 1, stderr: expect.stringContaining('needs an admin key') });

  expect(JSON.parse((await keys('revoke', id, '--json')).stdout)).toEqual({ id, revoked: true });
  await expect(client.getTenant('acme')).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  const { stdout } = await keys('list');
  expect(stdout).toMatch(new RegExp(`^ID .*\n${id} +acme +tenant +revoked +\\S*back\\S+end\\S*\n$`));
  expect(stdout).not.toContain('\u001b');
}, 60_000);
