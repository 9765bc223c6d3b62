import { HttpAgent } from '@ag-ui/client';
import { DefaultChatTransport } from 'ai';
import { expect, test } from 'vitest';
import { logOf, SETUP_AND_CHECKS } from '../../console/test/conversation-logs.ts';
import { agUiResponse } from '../src/ag-ui/index.ts';
import { aiSdkResponse } from '../src/ai-sdk/index.ts';
import { foldEvents } from '../src/index.ts';
import { newChat } from './adapter-support.ts';

const events = logOf(SETUP_AND_CHECKS);
const execution = foldEvents(events);
const api = {
  startExecution: async () => execution,
  getExecution: async () => execution,
  listExecutions: async () => ({ executions: [execution] }),
  listEvents: async (_id, { after }) => ({ events: events.slice(after) }),
};
const fetchOf =
  (respond) =>
  (_url, { body }) =>
    respond(api, JSON.parse(body), { conversationId: 'conv_1', providerId: 'mock' });

const ITEMS = [
  ['setup', { step: 1, command: 'npm ci', exitCode: 0 }],
  'Done.',
  ['check', { attempt: 1, passed: false, exitCode: 1, output: '1 failed' }],
  'Fixed.',
  ['check', { attempt: 2, passed: true, exitCode: 0, output: 'ok' }],
];
const PIECES = [
  { step: 1, text: 'added ' },
  { step: 1, text: '3 packages' },
];

test('AG-UI shows each setup command and each check once, where it ran', async () => {
  const initialMessages = [{ id: 'go', role: 'user', content: 'go' }];
  const agent = new HttpAgent({ url: '/', fetch: fetchOf(agUiResponse), initialMessages });
  const pieces = [];
  await agent.runAgent({}, { onCustomEvent: ({ event }) => void pieces.push(event.value) });
  expect(
    agent.messages
      .slice(1)
      .map(({ activityType, content }) => (activityType ? [activityType, content] : content)),
  ).toEqual(ITEMS);
  expect(pieces).toEqual(PIECES);
});

test('the AI SDK shows each setup command and each check once, where it ran', async () => {
  const pieces = [];
  const chat = newChat({
    transport: new DefaultChatTransport({ fetch: fetchOf(aiSdkResponse) }),
    onData: ({ type, data }) => type === 'data-setup-output' && pieces.push(data),
  });
  await chat.sendMessage({ text: 'go' });
  expect(
    chat.lastMessage.parts.slice(1).map(({ type, text, data }) => text ?? [type.slice('data-'.length), data]),
  ).toEqual(ITEMS);
  expect(pieces).toEqual(PIECES);
});
