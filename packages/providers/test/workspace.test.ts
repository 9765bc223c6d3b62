import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createLocalHost } from '@harness-runtime/host';
import { expect, onTestFinished, test } from 'vitest';
import { forbiddingRules } from '../src/codex/rules.ts';
import { reportUntrustedCode } from '../src/shared/workspace-code.ts';
import { readWorkspaceNotes } from '../src/shared/workspace-notes.ts';
import { workspaceSkills } from '../src/shared/workspace-skills.ts';

/** A session in the subfolder `app` of a repository. A value that begins with `->` is a link. */
async function project(files: Record<string, string>) {
  const top = await realpath(await mkdtemp(join(tmpdir(), 'workspace-')));
  const git = { '.git/HEAD': 'ref: refs/heads/main\n', '.git/objects/x': '', '.git/refs/x': '', 'app/x': '' };
  for (const [name, content] of Object.entries({ ...git, ...files })) {
    const path = join(top, 'repository', name);
    await mkdir(dirname(path), { recursive: true });
    await (content.startsWith('->') ? symlink(content.slice(2), path) : writeFile(path, content));
  }
  const machine = createLocalHost({
    dataDir: join(top, 'data'),
    workspace: join(top, 'repository/app'),
    asUser: true,
  });
  onTestFinished(() => machine.close().then(() => rm(top, { recursive: true })));
  return machine.enter({ conversationId: 'c', providerId: 'p' });
}

const wordsIn = (text) => text?.match(/word-\w+/g);
const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\n`;

test('instructions come from the root down, with their imports, rules and nested files, each once', async () => {
  const host = await project({
    'CLAUDE.md': '\uFEFF@AGENTS.md\r\n',
    'AGENTS.md': 'word-root. See @docs/my\\ guide.md#top, and @CLAUDE.md.',
    'docs/my guide.md': 'word-guide `@code.md`\n```\n@code.md\n```\nmail@code.md',
    'docs/code.md': 'word-unwanted',
    'app/AGENTS.md': 'word-app',
    'app/.rules/deep/style.md': 'word-rule',
    'app/.rules/loop': '->.',
    'app/lib/AGENTS.md': 'word-nested',
    'app/big/AGENTS.md': `word-unwanted ${'x'.repeat(20_000)}`,
    'app/node_modules/dependency/AGENTS.md': 'word-unwanted',
  });
  const notes = await readWorkspaceNotes(host, ['CLAUDE.md', 'AGENTS.md'], ['.rules']);
  expect(wordsIn(notes)).toEqual(['word-root', 'word-guide', 'word-app', 'word-rule', 'word-nested']);
  expect(notes).toContain('- big/AGENTS.md, the instructions for files under big/');
});

test('no link or import brings in a file from outside, or one that may be a secret', async () => {
  const host = await project({
    '../outside.md': 'word-unwanted',
    '.git/notes.md': 'word-unwanted',
    'AGENTS.md': '->../outside.md',
    'app/.env': 'word-unwanted',
    'app/CLAUDE.md': '->.env',
    'app/link.md': '->.env',
    'app/AGENTS.md': 'word-app @../../outside.md @.env @link.md @../.git/notes.md',
    'app/.rules': '->../..',
  });
  const notes = await readWorkspaceNotes(host, ['CLAUDE.md', 'AGENTS.md'], ['.rules']);
  expect(wordsIn(notes)).toEqual(['word-app']);
  expect(notes).toContain("- CLAUDE.md, the project's instructions");
});

test('what is too large or too many to quote is named, and a link may lead to a file of rules', async () => {
  const rules = Array.from({ length: 201 }, (_, index) => [`.rules/${1000 + index}.md`, 'A rule.']);
  const host = await project({
    ...Object.fromEntries(rules),
    'AGENTS.md': 'word-unwanted '.repeat(20_000),
    'app/AGENTS.md': '->.cursorrules',
    'app/.cursorrules': 'word-app @.env',
    'app/.env': 'word-unwanted',
    'app/lib/AGENTS.md': 'word-unwanted',
  });
  const notes = await readWorkspaceNotes(host, ['AGENTS.md'], ['.rules']);
  expect(wordsIn(notes)).toEqual(['word-app']);
  expect(notes.match(/(?<=^- )[^,]+/gm)).toEqual([
    '../AGENTS.md',
    '.env',
    '../.rules/1199.md',
    '../.rules/1200.md',
    'lib/AGENTS.md',
  ]);
});

test('skills are found up to the root, the nearest first, and none outside', async () => {
  const host = await project({
    '.agents/skills/style/SKILL.md': skill('style', 'far'),
    '.agents/skills/deploy/SKILL.md': '---\ndescription: Use when: shipping\n---\n',
    '../elsewhere/SKILL.md': skill('elsewhere', 'outside'),
    'app/.agents/skills/style/SKILL.md': skill('style', 'near'),
    'app/.agents/skills/bare/SKILL.md': '\n# No front matter\nBoil it.',
    'app/.agents/skills/empty/SKILL.md': '',
    'app/.agents/skills/linked': '->../../../../elsewhere',
  });
  expect(await workspaceSkills(host, ['.agents/skills'])).toEqual([
    { name: 'bare', description: 'No front matter', folder: `${host.workspace}/.agents/skills/bare` },
    { name: 'style', description: 'near', folder: `${host.workspace}/.agents/skills/style` },
    {
      name: 'deploy',
      description: 'Use when: shipping',
      folder: `${host.repositoryRoot}/.agents/skills/deploy`,
    },
  ]);
});

test('a conversation is told once of the code that is left out, and again when that changes', async () => {
  const host = await project({ '.mcp.json': '{}', 'app/settings.json': '{"theme": "dark"}' });
  const places = ['.mcp.json', 'plugins', { path: 'settings.json', when: /"hooks"/ }];
  const messages = [];
  const turn = { emit: async ({ data }) => void messages.push(data.message) };
  const open = (trustWorkspace) =>
    reportUntrustedCode('It', places, { host, config: { trustWorkspace } }, turn);
  await open(true);
  await open(false);
  await open(undefined);
  await writeFile(join(host.workspace, 'settings.json'), '{"hooks": {}}');
  await open(undefined);
  expect(messages).toEqual([
    expect.stringMatching(/^It runs without \.\.\/\.mcp\.json, which .* --trust-workspace/),
    expect.stringContaining('without ../.mcp.json, settings.json, which'),
  ]);
});

test('the agent is told when the list of rules stops short', async () => {
  const rules = Array.from({ length: 1001 }, (_, index) => [`.rules/${index}.md`, 'A rule.']);
  const notes = await readWorkspaceNotes(await project(Object.fromEntries(rules)), [], ['.rules']);
  expect(notes).toContain('may have more such files');
});

test.each([
  Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`.codex/rules/${index}.rules`, ''])),
  { '.codex/rules/long.rules': '#'.repeat(256 * 1024 + 1) },
])('rules of Codex that cannot all be read are refused, and not read in part (%#)', async (files) => {
  await expect(forbiddingRules(await project(files))).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});
