import { createDeployment } from '@harness-runtime/deployment';
import { createLocalHost, installRelease, openSandbox } from '@harness-runtime/host';
import { CLAUDE_CODE_RELEASE, claudeCode } from '@harness-runtime/providers/claude-code';
import { createApp, listen } from '@harness-runtime/server';
import { openSqliteStore } from '@harness-runtime/store-sql';

const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, HARNESS_ADMIN_KEY, ENCRYPTION_KEY = '' } = process.env;
const { APP_ORIGIN = 'http://localhost:3000', PORT = '4310' } = process.env;
const dataDir = 'data';
const { sandbox } = await openSandbox({ mode: 'auto' });

const { runtime, ...served } = await createDeployment({
  providers: [claudeCode({ command: await installRelease(CLAUDE_CODE_RELEASE) })],
  endpoints: { main: { api: 'anthropic', apiKey: ANTHROPIC_API_KEY, baseUrl: ANTHROPIC_BASE_URL } },
  bindings: { 'claude-code': 'main' },
  host: createLocalHost({ dataDir, sandbox }),
  store: await openSqliteStore({ path: `${dataDir}/harness.db` }),
  dataDir,
  adminKey: HARNESS_ADMIN_KEY,
  encryptionKey: ENCRYPTION_KEY,
});
const server = await listen(createApp(runtime, { ...served, corsOrigins: [APP_ORIGIN] }), {
  port: Number(PORT),
});
console.log(`Listening on ${server.url}`);
process.once('SIGTERM', () => runtime.close().then(server.close));
