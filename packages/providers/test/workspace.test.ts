import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createLocalHost } from '@harness-runtime/host';
import { expect, onTestFinished, test } from 'vitest';
import { readOpenCodeProject } from '../src/acp/entries/opencode-project.ts';
import { prepareProject } from '../src/claude-code/project.ts';
import { forbiddingRules } from '../src/codex/rules.ts';
import { readProject as readPiProject } from '../src/pi/project.ts';
import { HeldNotices } from '../src/shared/held-notices.ts';
import { withServerLauncher } from '../src/shared/mcp-programs.ts';
import { withOmissions } from '../src/shared/omissions.ts';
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

test('an import ends at a control character', async () => {
  const host = await project({ 'AGENTS.md': '@a.md\0@b.md\x1a', 'a.md': 'word-a', 'b.md': 'word-b' });
  expect(wordsIn(await readWorkspaceNotes(host, ['AGENTS.md']))).toEqual(['word-a', 'word-b']);
});

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));
const skillsOf = ({ host }) => workspaceSkills(host, ['skills']);
const notesOf = ({ host }) => readWorkspaceNotes(host, ['AGENTS.md'], ['.rules']);

test.for([
  ['the skills in skills past the first 500', skillsOf, many(501, (index) => [`app/skills/${index}`, ''])],
  ['the skill in skills/empty. Invalid skill', skillsOf, { 'app/skills/empty/SKILL.md': '' }],
  ['skills/out/SKILL.md, which a link leads out', skillsOf, { 'app/skills/out': '->../../..' }],
  ['AGENTS.md, which a link leads out', notesOf, { 'app/AGENTS.md': '->../../absent.md' }],
  ['.rules/a/b/c/d/e, which lies too deep', notesOf, { 'app/.rules/a/b/c/d/e/rule.md': 'A rule.' }],
  [
    'imports of AGENTS.md past',
    notesOf,
    { 'app/AGENTS.md': Object.keys(many(201, (at) => [`@${at}`])).join(' ') },
  ],
  ['SYSTEM.md, which is over 256 KiB', readPiProject, { 'app/.pi/SYSTEM.md': 'x'.repeat(2 ** 18 + 1) }],
  [
    'names by a URL',
    readOpenCodeProject,
    { 'opencode.json': '{"instructions": ["https://example.com/a.md"]}' },
  ],
  ['opencode.json in the workspace cannot be read', readOpenCodeProject, { 'opencode.json': '{' }],
  ['settings.json and its deny rules', prepareProject, { 'app/.claude/settings.json': '{' }],
  [
    'a rule of .codex/rules/a.rules',
    ({ host }) => forbiddingRules(host),
    { 'app/.codex/rules/a.rules': 'prefix_rule(pattern = WORDS, decision = "forbidden")' },
  ],
])('a session is told once of what it lacks: %s', async ([words, read, files]) => {
  const { context, report } = withOmissions({ host: await project(files), config: {} });
  const notices = [];
  for (const _turn of [1, 2]) {
    await read(context);
    await report({ emit: async ({ data }) => void notices.push(data) });
  }
  expect(notices).toEqual([{ code: 'CONTEXT_SKIPPED', message: expect.stringContaining(words) }]);
});

test("the instructions that OpenCode's config lists are named once no more can be quoted", async () => {
  const rules = many(202, (index) => [`docs/${index}.md`, 'A rule.']);
  const host = await project({ ...rules, 'opencode.json': '{"instructions": ["docs/*.md"]}' });
  const { notes } = await readOpenCodeProject({ host, config: {} });
  expect(notes.match(/docs\/\d+\.md/g)).toHaveLength(202);
});

test('the agent is told when the search of subfolders stops short', async () => {
  const host = await project({});
  await Promise.all(Array.from({ length: 2001 }, (_, index) => mkdir(join(host.workspace, `f${index}`))));
  expect(await readWorkspaceNotes(host, ['AGENTS.md'])).toMatch(/^Further subfolders .* AGENTS\.md/);
});

test('the notices that cannot be held until the next turn are counted', async () => {
  const [held, messages] = [new HeldNotices(), []];
  for (let count = 0; count < 23; count++)
    held.report({ code: 'HARNESS_WARNING', message: 'Hm.' }, undefined);
  await held.release({ emit: async ({ data }) => void messages.push(data.message) });
  expect(messages.slice(19)).toEqual(['Hm.', expect.stringContaining('3 more')]);
});

test('an MCP server gets its arguments as written, in a form in which a harness finds no variable', async () => {
  const args = [`A:\${OWN} it's $HOME`, "quoted:'", ''];
  const own = { type: 'stdio', command: 'printf', args: ['%s|', ...args], env: {} };
  const { context } = await withServerLauncher({ host: await project({}), config: { mcpServers: { own } } });
  expect(JSON.stringify(context.config)).not.toContain('${');
  const child = await context.host.spawn(context.config.mcpServers.own);
  expect(await text(child.stdout)).toBe(`${args.join('|')}|`);
});
