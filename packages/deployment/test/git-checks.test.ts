import { expect, test } from 'vitest';
import { namesIn, withRemote } from './git-support.ts';

test('what only checks wrote is in no push and no patch of the conversation, nor of its fork', async () => {
  const { server, origin, clone, filesOf } = await withRemote();
  const conversation = await clone();
  for (const [input, command] of [
    ['echo new > a.txt', 'echo 1 > coverage.xml; echo formatted | tee -a a.txt b.txt'],
    ['echo new > c.txt', 'echo 2 > coverage.xml'],
  ]) {
    const config = { policy: { default: 'allow' }, check: { command } };
    const request = { conversationId: conversation.id, providerId: 'shell', input, config };
    const { id } = await server.post('/v1/executions', request);
    expect((await server.finish(id)).state).toBe('succeeded');
  }
  for (const each of [conversation, await conversation.fork()])
    expect(namesIn(await each.patch())).toEqual(['a.txt', 'c.txt']);
  expect((await conversation.push()).status).toBe(200);
  expect(filesOf()).toEqual(['a.txt', 'b.txt', 'c.txt']);
  expect([origin.git('show', 'fix:a.txt'), origin.git('show', 'fix:b.txt')]).toEqual([
    'new\nformatted',
    'two',
  ]);
});
