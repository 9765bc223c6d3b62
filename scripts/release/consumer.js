// Runs where the libraries are installed. It tries what a build could break and an import would not show.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createRuntime } from '@harness-runtime/core';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { agent } from '@harness-runtime/provider-agent';
import { withServerLauncher } from '@harness-runtime/providers/internal';
import { terminal } from '@harness-runtime/providers/terminal';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { createClient, ProtocolError } from '@harness-runtime/sdk';
import { createApp, listen } from '@harness-runtime/server';
import { openSqliteStore } from '@harness-runtime/store-sql';

const model = await startScriptedModel();
const { sandbox } = await openSandbox({ mode: 'auto' });
const host = createLocalHost({ dataDir: resolve('data'), sandbox });
const runtime = createRuntime({
  providers: [agent({ endpoint: { baseUrl: `${model.url}/v1` }, model: 'scripted' }), terminal()],
  host,
  store: await openSqliteStore({ path: 'harness.db' }),
});
const listener = await listen(createApp(runtime), { port: 0 });
const client = createClient({ baseUrl: listener.url });

async function outputOf(providerId, input) {
  const { finalOutput, error } = await client.run({ providerId, input, onApproval: () => true });
  return error?.message ?? finalOutput;
}

// The agent's tools and the terminal's relay reach their processes as program text.
const write = { write: { path: 'a.txt', content: 'quince' } };
assert.match(await outputOf('agent', script(write, { run: 'cat a.txt' }, { say: '{{result}}' })), /quince/);
assert.match(await outputOf('terminal', 'test -t 1 && echo tty-$((6 * 7))'), /tty-42/);

// What runs inside a harness is copied from files of the package, as this launcher is.
const session = await host.enter({ conversationId: 'conv_files', providerId: 'agent' });
const mcpServers = { a: { type: 'stdio', command: 'true', args: [], env: {} } };
const { context } = await withServerLauncher({ host: session, config: { mcpServers } });
assert.match(readFileSync(context.config.mcpServers.a.args[0], 'utf8'), /exit \$status/);
await session.close();

// An output schema is checked on a thread, which starts from a file of its own.
const config = { outputSchema: { type: 'thing' } };
await assert.rejects(
  client.run({ providerId: 'agent', input: 'go', config }),
  /outputSchema: schema is invalid/,
);

// The core throws the very class that the SDK exports, and reads its version from its manifest.
await assert.rejects(runtime.getExecution('exec_absent'), ProtocolError);
const { version } = JSON.parse(readFileSync('node_modules/@harness-runtime/core/package.json', 'utf8'));
assert.equal((await client.getRuntime()).version, version);

await runtime.close();
await Promise.all([listener.close(), model.close()]);
