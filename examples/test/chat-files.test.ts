import { HttpAgent } from '@ag-ui/client';
import { agUiResponse } from '@harness-runtime/sdk/ag-ui';
import { expect, test } from 'vitest';
import { serve } from '../../packages/uhp/test/support.ts';
import shout from '../minimal-provider.ts';

const asker = {
  manifest: {
    ...shout.manifest,
    capabilities: { 'policy.enforce': 'native', 'action.approval': 'native', 'input.file': 'native' },
  },
  open: () => ({
    async run(turn) {
      await turn.requestApproval({ callId: 'a', name: 'shell', kind: 'execute', input: { command: 'ls' } });
    },
  }),
};

const file = (text, filename, mimeType) => ({
  type: 'document',
  source: { type: 'data', value: btoa(text), mimeType },
  metadata: { filename },
});

test('AG-UI attachments reach the workspace, once even if the request is sent again', async () => {
  const { native } = await serve({ providers: [asker] });
  const { id: conversationId } = await native.createConversation();
  const options = { conversationId, providerId: 'shout' };
  // A browser gives a file of an unknown kind the empty type.
  const content = [
    file('one', 'a.txt', 'text/plain'),
    file('two', 'a.txt', ''),
    file('three', '', 'text/plain'),
  ];
  async function send() {
    const agent = new HttpAgent({
      url: 'http://localhost',
      fetch: (_url, { body }) => agUiResponse(native, JSON.parse(body), options),
      initialMessages: [{ id: 'u', role: 'user', content }],
    });
    await agent.runAgent();
    return agent.pendingInterrupts;
  }

  const interrupts = await send();
  expect(interrupts).toHaveLength(1);
  expect(await send()).toEqual(interrupts);
  const { files } = await native.listWorkspace(conversationId);
  const texts = files.map(async ({ path }) =>
    (await native.downloadWorkspaceFile(conversationId, path)).text(),
  );
  expect((await Promise.all(texts)).toSorted()).toEqual(['one', 'three', 'two']);
});
