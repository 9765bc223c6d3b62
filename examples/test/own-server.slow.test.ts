import { join } from 'node:path';
import { HttpAgent } from '@ag-ui/client';
import { script } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { listen } from '@harness-runtime/server';
import { chromium } from 'playwright-core';
import { build } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { newUser } from '../../packages/cli/test/support.ts';
import { CHROMIUM } from '../../packages/console/test/support.ts';
import { newChat } from '../../packages/sdk/test/adapter-support.ts';
import { send } from '../chat/ag-ui-client.ts';
import { chatOptions } from '../chat/ai-sdk-client.ts';
import { chatRoutes } from '../chat/routes.ts';

const KEY = 'a-key-of-the-examples-0123456789abcdef';
const PAGE = '<h1>Héllo</h1>\n';

/** Runs own-server.ts with the real Claude Code, beside an application that `handle` serves from another origin. */
async function setUp(handle) {
  const app = await listen({ fetch: (request) => handle(request, client) });
  onTestFinished(() => app.close());
  const user = await newUser();
  const { anthropic } = await user.withHarnesses({
    defaultScript: [{ say: 'Writing. ', write: { path: 'index.html', content: PAGE } }, { say: 'Done.' }],
  });
  const { url } = await user.serve([], {
    entry: '../../../examples/own-server.ts',
    env: { ...anthropic, HARNESS_ADMIN_KEY: KEY, ENCRYPTION_KEY: KEY, APP_ORIGIN: app.url, PORT: '0' },
  });
  const client = createClient({ baseUrl: url, apiKey: KEY });
  return { app, client, url };
}

test('a page of another origin streams, approves and downloads with a browser token', async ({ skip }) => {
  skip(!CHROMIUM, 'there is no chromium on PATH, and CHROMIUM names none');
  const lib = { entry: join(import.meta.dirname, '../browser.ts'), formats: ['iife'], name: 'example' };
  const [[bundle], { app, client, url }, browser] = await Promise.all([
    build({ configFile: false, logLevel: 'warn', build: { lib, write: false } }),
    setUp(() => new Response('<title>App</title>', { headers: { 'content-type': 'text/html' } })),
    chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] }),
  ]);
  onTestFinished(() => browser.close());
  const { id: conversationId } = await client.createConversation();
  const { token } = await client.createToken(conversationId, {
    scopes: ['read', 'respond', 'send'],
    ttlSeconds: 600,
  });

  const page = await browser.newPage();
  const asked = [];
  page.on('dialog', (dialog) => asked.push(dialog.message()) && dialog.accept());
  await page.goto(app.url);
  await page.addScriptTag({ content: bundle.output[0].code });
  const downloaded = await page.evaluate(
    async (access) => (await example.writePage(access, (text) => document.body.append(text))).text(),
    { baseUrl: url, token, conversationId },
  );
  expect(downloaded).toBe(PAGE);
  expect(await page.textContent('body')).toBe('Writing. Done.');
  expect(asked).toEqual([expect.stringMatching(/^Allow Write with .*index\.html/)]);
});

test('the chat routes carry an approval and a question for both kinds of client', async () => {
  const { app } = await setUp((request, client) => chatRoutes(request, client, 'ada'));
  const task = (word) =>
    script(
      { run: `echo ${word} | tee a.txt` },
      { ask: { question: 'Which?', options: ['red', 'green'] } },
      { say: '{{result}}' },
    );

  const agent = new HttpAgent({ url: `${app.url}/api/agent` });
  await send(agent, task('first'), ({ reason, responseSchema }) =>
    reason === 'tool_call' ? { approved: true } : { [responseSchema.required[0]]: 'green' },
  );
  expect(agent.messages.find(({ role }) => role === 'tool').content).toContain('first');
  expect(agent.messages.findLast(({ role }) => role === 'assistant').content).toContain('green');

  const chat = newChat(chatOptions(`${app.url}/api/chat`));
  const partOf = (type) => chat.lastMessage.parts.find((part) => part.type === type);
  await chat.sendMessage({ text: task('second') });
  const { id } = partOf('dynamic-tool').approval;
  await Promise.all([chat.settled(), chat.addToolApprovalResponse({ id, approved: true })]);
  const { toolCallId } = partOf('tool-askUser');
  await Promise.all([chat.settled(), chat.addToolOutput({ tool: 'askUser', toolCallId, output: 'red' })]);
  await chat.resumeStream();
  expect(chat.messages).toHaveLength(2);
  expect(partOf('dynamic-tool').output).toContain('second');
  expect(partOf('text').text).toContain('red');
});
