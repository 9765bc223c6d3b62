import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Harnesses run in this subfolder, so that the files above it count too. */
const SUBFOLDER = 'app';
const NOTES = [
  'AGENTS.md',
  'CLAUDE.md',
  'GEMINI.md',
  'QWEN.md',
  '.goosehints',
  '.github/copilot-instructions.md',
];
const RULES = [
  '.claude/rules/style.md',
  '.clinerules/style.md',
  '.qwen/rules/style.md',
  '.cursor/rules/style.mdc',
];
const TOOL_FOLDERS = [
  'agents',
  'claude',
  'cline',
  'codex',
  'dsh',
  'gemini',
  'github',
  'goose',
  'kimi-code',
  'opencode',
  'pi',
  'qwen',
];

export interface SampleFile {
  path: string;
  /** Occurs in this file alone. */
  marker: string;
  needsTrust: boolean;
}

export interface SampleRepository {
  workspace: string;
  files: SampleFile[];
}

/** A git repository with instructions, rules, skills and subagents in each place where some harness looks. */
export function writeSampleRepository(root: string): SampleRepository {
  const files: SampleFile[] = [];
  function add(path: string, textOf: (marker: string) => string, needsTrust = false): void {
    const marker = `sample-${path.toLowerCase().replace(/[^a-z]+/g, '-')}-end`.replace('--', '-');
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), textOf(marker));
    files.push({ path, marker, needsTrust });
  }
  const described = (name: string) => (marker: string) =>
    `---\nname: ${name}\ndescription: Explains ${marker}.\n---\n\nBe brief.\n`;

  for (const name of NOTES) {
    add(name, (marker) => `Remember ${marker}.\n`);
    const upward = '../'.repeat(name.split('/').length - 1) || './';
    add(`${SUBFOLDER}/${name}`, (marker) => `Remember ${marker}.\n\n@${upward}docs/imported.md\n`);
  }
  add(`${SUBFOLDER}/docs/imported.md`, (marker) => `Remember ${marker}.\n`);
  for (const name of RULES) add(`${SUBFOLDER}/${name}`, (marker) => `Remember ${marker}.\n`);
  for (const tool of TOOL_FOLDERS) {
    add(`.${tool}/skills/top-${tool}/SKILL.md`, described(`top-${tool}`));
    add(`${SUBFOLDER}/.${tool}/skills/near-${tool}/SKILL.md`, described(`near-${tool}`));
    add(`${SUBFOLDER}/.${tool}/agents/helper-${tool}.md`, described(`helper-${tool}`), true);
    add(`${SUBFOLDER}/.${tool}/commands/command-${tool}.md`, described(`command-${tool}`), true);
  }

  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
  const author = ['-c', 'user.name=Sample', '-c', 'user.email=sample@localhost'];
  for (const args of [
    ['init', '-qb', 'main'],
    ['add', '.'],
    [...author, 'commit', '-qm', 'Begin'],
  ])
    execFileSync('git', args, { cwd: root, env });
  return { workspace: join(root, SUBFOLDER), files };
}
