import { createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';

const runtime = createRuntime({ providers: [mock()] });
const { id: conversationId } = await runtime.createConversation();
const { id } = await runtime.startExecution({ conversationId, providerId: 'mock', input: 'hello runtime' });

for await (const event of runtime.streamEvents(id)) {
  if (event.type === 'output.text.delta') process.stdout.write(event.data.text);
  if (event.type === 'action.required') await runtime.respondToAction(id, event.data.id, { approved: false });
}
await runtime.close();
