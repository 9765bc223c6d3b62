import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from './files-support.ts';
import { FILES, namesIn, withRemote } from './git-support.ts';

async function checked(server, { id: conversationId }, input, command) {
  const config = { policy: { default: 'allow' }, check: { command } };
  const { id } = await server.post('/v1/executions', { conversationId, providerId: 'shell', input, config });
  expect((await server.finish(id)).state).toBe('succeeded');
  return id;
}

test("a push keeps what the agent committed of one check's output, after another check wrote it anew", async () => {
  const { server, origin, clone } = await withRemote();
  const agent = await clone();
  await checked(server, agent, 'true', 'echo first > b.txt');
  await checked(server, agent, 'git commit -qam Keep', 'echo second > b.txt; echo 1 > coverage.xml');
  expect(await agent.push()).toMatchObject({ status: 200, omitted: ['b.txt'] });
  expect(origin.git('show', 'fix:b.txt')).toBe('first');
});

test("an earlier check's output stays out after a fork from there, or a rewind", async () => {
  const { server, open, clone } = await withRemote();
  const agent = await clone();
  const executionId = await checked(server, agent, 'echo x > own', 'echo 1 > coverage.xml');
  await checked(server, agent, 'true', 'echo 2 > coverage.xml');
  const fork = open((await server.post(`/v1/conversations/${agent.id}:fork`, { executionId })).id);
  expect(namesIn(await fork.patch())).toEqual(['own']);
  await server.post(`/v1/conversations/${agent.id}:rewind`, { executionId });
  await checked(server, agent, 'true', 'echo 3 > coverage.xml');
  expect(namesIn(await agent.patch())).toEqual(['own']);
});

test('a link that a check removed does not lead the server out of the workspace', async () => {
  const outside = scratch();
  writeFileSync(join(outside, 'f'), '1\n2\n3\n4\n5\n6\n');
  const { server, clone } = await withRemote({ ...FILES, 'd/f': '1\n2\n3\n4\n5\n' });
  const agent = await clone();
  await checked(server, agent, 'true', 'echo 6 >> d/f');
  agent.sh(`mv d e; ln -s ${outside} d`);
  await checked(server, agent, 'true', 'rm d');
  // No ordinary commit has both a file and a folder of one name.
  agent.sh(`mv e d; sed -i s/1/one/ d/f
    tree=$({ printf '100644 blob %s\\td\\n' $(git rev-parse HEAD:a.txt); git ls-tree HEAD; } | git mktree)
    git update-ref HEAD $(git commit-tree -m Both $tree)`);
  await agent.patch();
  expect(readFileSync(join(outside, 'f'), 'utf8')).toBe('1\n2\n3\n4\n5\n6\n');
});

test("a push does not undo another's change to a file that a check had overwritten", async () => {
  const { server, origin, clone } = await withRemote();
  const agent = await clone();
  await checked(server, agent, 'echo x > own', 'echo local > b.txt');
  origin.commit({ 'b.txt': 'theirs\n' });
  await agent.fetch();
  agent.sh('git rebase -q origin/main 2>&1; git checkout -q --theirs b.txt; git reset -q');
  expect((await agent.push()).status).toBe(200);
  expect(origin.git('diff', '--name-only', 'main', 'fix')).toBe('own');
});
