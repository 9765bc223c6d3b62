import { createRuntime } from '@harness-runtime/core';
import { createLocalHost, installRelease } from '@harness-runtime/host';
import { CLAUDE_CODE_RELEASE, claudeCode } from '@harness-runtime/providers/claude-code';

const endpoint = { apiKey: process.env.ANTHROPIC_API_KEY, baseUrl: process.env.ANTHROPIC_BASE_URL };
const provider = claudeCode({ command: await installRelease(CLAUDE_CODE_RELEASE), endpoint });
const runtime = createRuntime({ providers: [provider], host: createLocalHost({ dataDir: 'data' }) });
const { id: conversationId } = await runtime.createConversation();
const task = { conversationId, providerId: 'claude-code', input: 'Write a haiku to a.md.' };
const { id } = await runtime.startExecution(task);
for await (const { type, data } of runtime.streamEvents(id)) {
  if (type === 'output.text.delta') process.stdout.write(data.text);
  if (type === 'run.failed') console.error(data.error.message);
  if (type !== 'action.required') continue;
  const approved = data.kind === 'approval' && data.payload.kind === 'edit';
  await runtime.respondToAction(id, data.id, { approved });
}
await runtime.close();
