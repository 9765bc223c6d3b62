import { expect, onTestFinished, test } from 'vitest';
import { serve } from './files-support.ts';
import { startGitServer } from './git-server.ts';

test('a clone and its fork say where they came from, and a renewed token is the same request', async () => {
  const [remote, { post }] = await Promise.all([startGitServer(), serve({ gitHosts: ['127.0.0.1'] })]);
  onTestFinished(remote.close);
  const { url, git } = remote.create('app', { 'a.txt': 'one\n' });
  const create = (credentials) =>
    post('/v1/conversations', { workspace: { git: { url, credentials } }, idempotencyKey: 'key' });
  const clone = await create(remote.credentials);
  expect(clone.git).toEqual({ url, ref: 'main', baseCommit: git('rev-parse', 'main') });
  expect((await create({ username: 'bot', password: 'renewed' })).id).toBe(clone.id);
  expect((await post(`/v1/conversations/${clone.id}:fork`, {})).git).toEqual(clone.git);
});
