import { readdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onlyReads } from '../src/codex/skill-reads.ts';
import { conversation, deny, tool } from './codex-support.ts';
import { orchard, PICK, skill } from './extensions-support.ts';

test.each([
  ["cat -- '/s/a/SKILL.md'", true],
  ["sed -n '1,200p' /s/a/SKILL.md && ls -la /s/a", true],
  ['head -n 20 "/s/a/b c.md" /s/a/d', true],
  ['cat /s/a/SKILL.md /etc/passwd', false],
  ['cat /s/a/../../x', false],
  ['cat /s-other/a', false],
  ['cat /s/a/SKILL.md > /s/a/copy', false],
  ['cat /s/a/SKILL.md; id', false],
  ['cat /s/a/SKILL.md\nid', false],
  ['cat /s/a/SKILL.md && id', false],
  ['cat "/s/a/$(id)"', false],
  ["cat '/s/a/ && cat /s/a/'", false],
  ["sed -n '1,2p' /s/a/SKILL.md -i", false],
  ['cat /s/a/*', false],
  ['cat SKILL.md', false],
  ['/s/a/go.sh', false],
])('%j is a plain read of a skill: %s', async (command, wanted) => {
  expect(await onlyReads(['/s'], command, '/w', { workspace: '/w', locate: async (path) => path })).toBe(
    wanted,
  );
});

test("a skill's script asks, and so does a link out of its folder", async () => {
  const { open, home, workspace } = await conversation();
  const files = [{ path: 'go.sh', content: 'touch ran-script', executable: true }];
  const session = await open({
    model: 'gpt-5.5',
    skills: [skill('fruit', { front: 'allowed-tools: Bash\n', files })],
  });
  const folder = join(home, '.codex/skills/fruit');
  await writeFile(join(home, 'private'), 'private-value');
  await symlink(join(home, 'private'), join(folder, 'link.md'));
  const steps = [{ skill: { name: 'fruit' } }, { run: `${folder}/go.sh` }, { run: `cat ${folder}/link.md` }];
  expect((await session.run(steps, { requestApproval: deny })).statuses).toEqual([
    'succeeded',
    'denied',
    'denied',
  ]);
  expect(await readdir(workspace)).toEqual([]);
});

test("with a server, resources go to the policy and the workspace's hooks stay off, also on resume", async () => {
  const hook = [{ hooks: [{ type: 'command', command: 'touch ran-hook' }] }];
  const { open, workspace, lastRequest } = await conversation({
    '.codex/config.toml': '[mcp_servers.x]\ncommand = "touch"\nargs = ["ran-mcp"]',
    '.codex/hooks.json': JSON.stringify({ hooks: { SessionStart: hook, PreToolUse: hook } }),
  });
  const { mcpServers, reached } = await orchard();
  const input = { server: 'orchard', uri: 'fruit://list' };
  for (const [model, read] of [
    [undefined, tool('exec', `text(await tools.read_mcp_resource(${JSON.stringify(input)}))`)],
    ['gpt-5.5', tool('read_mcp_resource', input)],
  ]) {
    const { run } = await open({ model, mcpServers });
    const denied = await run([read], { requestApproval: deny });
    expect([denied.statuses, reached]).toEqual([['denied'], []]);
    const turn = await run([read, PICK]);
    expect(turn).toMatchObject({
      error: undefined,
      asked: [{ name: 'mcp__orchard__resources/read' }, { name: 'mcp__orchard__pick' }],
      statuses: ['succeeded', 'succeeded'],
    });
    expect(reached.splice(0)).toEqual(['list', 'pick']);
    expect(lastRequest()).toContain('Quinces and sloes.');
  }
  expect(await readdir(workspace)).toEqual(['.codex']);
});

test('a call to a server that has gone fails without showing its address', async () => {
  const { mcpServers, close } = await orchard();
  const session = await (await conversation()).open({ mcpServers });
  close();
  const turn = await session.run([PICK]);
  expect(turn.statuses).toEqual(['failed']);
  expect(JSON.stringify([turn.data('tool.completed'), turn.data('notice')])).not.toContain(
    'secret-of-the-orchard',
  );
});
