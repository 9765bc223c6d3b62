import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { ALLOW, startService } from './service.ts';

async function startAgentService() {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  return startService({
    endpoints: { main: { api: 'anthropic', baseUrl: model.url } },
    providers: { agent: { endpoint: 'main', model: 'claude-sonnet-4-6' } },
  });
}

test('a model call that kill -9 cuts is billed', async () => {
  const service = await startAgentService();
  const input = script({ say: 'This never ends. ', hang: true });
  const execution = await service.submit({ providerId: 'agent', input });
  await service.until(execution, 'output.text.delta');
  await service.crashAndRestart();

  const { rows } = await service.client.getUsage({ executionId: execution.id, groupBy: 'source' });
  expect(rows).toMatchObject([{ source: 'estimate', calls: 1 }]);
  expect(rows[0].costUsd).toBeGreaterThan(0);
});

test('no file of a running server holds the text of a deleted conversation', async () => {
  const { client, complete, dataDir } = await startAgentService();
  const holders = () =>
    readdirSync(dataDir, { recursive: true, withFileTypes: true })
      .filter(
        (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes('medlar'),
      )
      .map(({ name }) => name);
  const { id: conversationId } = await client.createConversation({ metadata: { title: 'About medlar' } });
  const input = `About medlar. ${script({ run: 'echo medlar | tee made.txt' }, { say: '{{result}}' })}`;
  await complete({ conversationId, providerId: 'agent', input, config: ALLOW });
  expect(holders()).toContain('made.txt');

  await client.deleteConversation(conversationId);
  expect(holders()).toEqual([]);
  expect((await client.getUsage()).rows).toMatchObject([{ calls: 2 }]);
});
