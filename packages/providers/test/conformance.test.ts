import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { providerSuite, registerSuite, scriptedModelDriver } from '@harness-runtime/conformance';
import { createLocalHost, installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { GEMINI_RELEASE, gemini, OPENCODE_RELEASE, opencode } from '../src/acp/index.ts';
import { CLAUDE_CODE_RELEASE, claudeCode } from '../src/claude-code/index.ts';
import { CODEX_RELEASE, codex } from '../src/codex/index.ts';

const HARNESSES = [
  {
    create: claudeCode,
    release: CLAUDE_CODE_RELEASE,
    basePath: '',
    driver: scriptedModelDriver(script, {
      subagent: (prompt) => ({
        name: 'Agent',
        input: { description: 'Help out', subagent_type: 'general-purpose', prompt },
      }),
    }),
  },
  {
    create: codex,
    release: CODEX_RELEASE,
    basePath: '/v1',
    driver: scriptedModelDriver(script, {
      question: (question, labels) => ({
        namespace: 'message_user',
        name: 'request_user_input',
        input: {
          questions: [
            {
              id: 'only',
              header: 'Question',
              question,
              options: labels.map((label) => ({ label, description: label })),
            },
          ],
        },
      }),
    }),
  },
  { create: gemini, release: GEMINI_RELEASE, basePath: '', driver: scriptedModelDriver(script) },
  { create: opencode, release: OPENCODE_RELEASE, basePath: '/v1', driver: scriptedModelDriver(script) },
];

const dataDir = mkdtempSync(join(tmpdir(), 'provider-conformance-'));
const host = createLocalHost({ dataDir, env: { PATH: process.env.PATH } });
const model = await startScriptedModel();

afterAll(async () => {
  await Promise.all([host.close(), model.close()]);
  await rm(dataDir, { recursive: true, force: true });
});

for (const { create, release, basePath, driver } of HARNESSES) {
  describe(`${release.npmPackage} ${release.version}`, () => {
    let command: string;
    beforeAll(async () => {
      command = await installRelease(release);
    });
    const provider = create({
      command: async () => command,
      endpoint: { baseUrl: `${model.url}${basePath}`, apiKey: 'key-for-the-scripted-model' },
    });
    registerSuite(providerSuite({ provider, driver, host }), { describe, test, afterAll });
  });
}
