import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { providerSuite, registerSuite, scriptedModelDriver } from '@harness-runtime/conformance';
import { createLocalHost, installRelease } from '@harness-runtime/host';
import { NATIVE_CALLS, script, startScriptedModel } from '@harness-runtime/scripted-model';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { GEMINI_RELEASE, gemini, OPENCODE_RELEASE, opencode } from '../src/acp/index.ts';
import { CLAUDE_CODE_RELEASE, claudeCode } from '../src/claude-code/index.ts';
import { CODEX_RELEASE, codex } from '../src/codex/index.ts';
import { searchPath } from './search-path.ts';

const HARNESSES = [
  { create: claudeCode, release: CLAUDE_CODE_RELEASE, basePath: '' },
  { create: codex, release: CODEX_RELEASE, basePath: '/v1' },
  { create: gemini, release: GEMINI_RELEASE, basePath: '' },
  { create: opencode, release: OPENCODE_RELEASE, basePath: '/v1' },
];

const dataDir = mkdtempSync(join(tmpdir(), 'provider-conformance-'));
const host = createLocalHost({ dataDir, env: { PATH: await searchPath() } });
const model = await startScriptedModel();

afterAll(async () => {
  await Promise.all([host.close(), model.close()]);
  await rm(dataDir, { recursive: true, force: true });
});

for (const { create, release, basePath } of HARNESSES) {
  describe(`${release.npmPackage} ${release.version}`, () => {
    let command: string;
    beforeAll(async () => {
      command = await installRelease(release);
    });
    const provider = create({
      command: async () => command,
      endpoint: { baseUrl: `${model.url}${basePath}`, apiKey: 'key-for-the-scripted-model' },
    });
    const driver = scriptedModelDriver(script, NATIVE_CALLS[provider.manifest.id]);
    registerSuite(providerSuite({ provider, driver, host }), { describe, test, afterAll });
  });
}
