import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { newUser } from '../../packages/cli/test/support.ts';

const EXAMPLE = join(import.meta.dirname, '../paper-explainer');
const MADE = { 'index.html': '<h1>Shared birthdays</h1>\n', 'README.md': '# Shared birthdays\n' };

test('both real harnesses get the PDF and the skill, and their files are downloaded', async () => {
  const user = await newUser();
  const { model, anthropic, openai } = await user.withHarnesses({
    defaultScript: [
      { run: 'cat paper.pdf > seen.pdf' },
      ...Object.entries(MADE).map(([path, content]) => ({ write: { path, content } })),
      { say: 'Explained.' },
    ],
  });
  const { url } = await user.serve([], { env: { ...anthropic, ...openai, HARNESS_ADMIN_KEY: 'key' } });
  const { stdout } = await promisify(execFile)(process.execPath, [join(EXAMPLE, 'explain.ts')], {
    cwd: user.project,
    env: { HARNESS_URL: url, HARNESS_ADMIN_KEY: 'key' },
  });

  const client = createClient({ baseUrl: url, apiKey: 'key' });
  const { executions } = await client.listExecutions();
  for (const [providerId, api] of Object.entries({ 'claude-code': 'anthropic', codex: 'openai' })) {
    const label = `explainer-${providerId}`;
    expect(stdout).toMatch(new RegExp(`'${label}' +│ 'succeeded' .*│ 3 +│ 3 +│\\n`));
    for (const [name, content] of Object.entries(MADE)) {
      expect(await readFile(join(user.project, 'explained', label, name), 'utf8')).toBe(content);
    }

    const { id: executionId } = executions.find((execution) => execution.providerId === providerId);
    const seen = await client.downloadArtifact({ executionId, name: 'seen.pdf' });
    expect(Buffer.from(await seen.arrayBuffer())).toEqual(await readFile(join(EXAMPLE, 'paper.pdf')));

    // Later requests hold the script's own mention of the path.
    const opening = model.requests
      .filter((request) => request.api === api)
      .map(({ body }) => JSON.stringify(body))
      .filter((body) => !body.includes('seen.pdf'))
      .join();
    expect(opening).toContain('paper.pdf');
    // Codex lists a skill by its file, with no description for its default model.
    expect(opening).toContain(providerId === 'codex' ? 'explain-paper/SKILL.md' : 'Turns a research paper');
  }
}, 180_000);
