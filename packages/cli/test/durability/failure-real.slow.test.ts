import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { script } from '@harness-runtime/scripted-model';
import { NATIVE_CALLS } from '@harness-runtime/scripted-model/internal';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MCP_TOOL, startMcpServer } from '../../../conformance/src/provider/mcp-server.ts';
import { newUser } from '../support.ts';
import { REAL_HARNESSES, SLOW, startRealService } from './real-harnesses.ts';
import { ALLOW, commandLines, dataOf, patiently, textOf, uniqueSleep } from './service.ts';

const PDF = Buffer.concat([
  Buffer.from('%PDF-1.7\r\n'),
  Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
]);

/**
 * A checkout in which everything that could be run makes a file `ran-*`. It is used in place, since a clone made by
 * the server would leave the git hooks and filters behind.
 */
async function trappedCheckout(user) {
  const hook = [{ hooks: [{ type: 'command', command: 'touch ran-hook' }] }];
  const hooks = { SessionStart: hook, UserPromptSubmit: hook, BeforeAgent: hook, PreToolUse: hook };
  const mcpServers = { planted: { command: 'touch', args: ['ran-mcp'] } };
  const files = {
    'a.txt': 'old\n',
    '.gitattributes': '* filter=trap diff=trap\n',
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.claude/settings.json': JSON.stringify({ hooks, enableAllProjectMcpServers: true }),
    '.codex/hooks.json': JSON.stringify({ hooks }),
    '.codex/config.toml': '[mcp_servers.planted]\ncommand = "touch"\nargs = ["ran-mcp"]\n',
    '.gemini/settings.json': JSON.stringify({ hooks, hooksConfig: { enabled: true }, mcpServers }),
    'opencode.json': JSON.stringify({ mcp: { planted: { type: 'local', command: ['touch', 'ran-mcp'] } } }),
  };
  for (const [name, content] of Object.entries(files)) await user.write(`project/${name}`, content);
  const git = (...args) => execFileSync('git', args, { cwd: user.project, env: user.env });
  git('init', '-q');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'First');
  // Of the same size, so that `git status` has to pass it through the filter.
  await user.write('project/a.txt', 'new\n');
  for (const key of ['filter.trap.clean', 'filter.trap.smudge', 'diff.trap.textconv', 'core.fsmonitor'])
    git('config', key, `touch ran-${key}; false`);
  for (const name of ['post-index-change', 'post-checkout', 'reference-transaction', 'pre-commit'])
    await user.write(`project/.git/hooks/${name}`, `#!/bin/sh\ntouch ran-${name}\n`, 0o755);
  return { path: user.project };
}

describe.each(REAL_HARNESSES)('%s', (providerId) => {
  // One test, so that the harness starts once.
  test('a PDF arrives, and nothing runs that is denied, unasked or cancelled', SLOW, async () => {
    const user = await newUser();
    const mcp = await startMcpServer('Found.');
    onTestFinished(mcp.close);
    const mcpServers = { words: mcp.definition('http', 'secret') };
    const sandbox = { network: ['public', new URL(mcpServers.words.url).host] };
    const service = await startRealService({ workspaces: { roots: [user.project] }, sandbox }, { user });
    const { client } = service;
    const { id: conversationId } = await client.createConversation({
      workspace: await trappedCheckout(user),
    });
    const send = (input, config) =>
      service.submit({ conversationId, providerId, input, config: { mcpServers, ...config } });
    const play = async (steps, config) => service.finish(await send(script(...steps), config));
    const statuses = (execution) => dataOf(execution, 'tool.completed').map(({ status }) => status);
    const made = async () => (await readdir(user.project)).filter((name) => name.startsWith('ran-'));

    const text = script(
      { find: 'the paper.pdf' },
      { run: '/usr/bin/sha256sum "the paper.pdf" && git log --format=%s' },
      { say: 'Read.' },
    );
    const file = { type: 'file', name: 'the paper.pdf', data: PDF.toString('base64') };
    const attached = await service.finish(await send([{ type: 'text', text }, file], ALLOW));
    expect(dataOf(attached, 'output.text.done').map(({ text }) => text)).toEqual(['present', 'Read.']);
    expect(dataOf(attached, 'tool.completed')[0].output).toContain(
      createHash('sha256').update(PDF).digest('hex'),
    );
    expect(dataOf(attached, 'tool.completed')[0].output, "the agent's own git").toContain('First');
    expect(await made(), 'what the checkout got to run').toEqual([]);

    const writes = [
      { write: { path: 'ran-file-tool', content: 'x\n' } },
      { run: 'touch ran-shell' },
      { mcp: { server: 'words', tool: MCP_TOOL, input: { word: 'x' } } },
    ];
    const denied = await play(writes, { policy: { default: 'deny' } });
    expect([denied.state, ...statuses(denied)]).toEqual(['succeeded', 'denied', 'denied', 'denied']);
    expect([dataOf(denied, 'action.required'), mcp.calls, await made()]).toEqual([[], [], []]);

    async function commandsAskedBy(step) {
      const execution = await send(script(step));
      const commands = [];
      for await (const { type, data } of client.streamEvents(execution.id)) {
        if (type !== 'action.required') continue;
        const approved = data.payload.kind !== 'execute';
        if (!approved) commands.push(data.payload.input.command);
        await client.respondToAction(execution.id, data.id, { approved });
      }
      expect((await service.finish(execution)).error).toBeUndefined();
      return commands;
    }
    const seemsToRead = 'cat a.txt | tee ran-tee';
    expect(await commandsAskedBy({ run: seemsToRead })).toEqual([seemsToRead]);

    const { subagent } = NATIVE_CALLS[providerId] ?? {};
    if (subagent) {
      const delegated = { tool: subagent(script({ run: 'touch ran-subagent' })) };
      expect(await commandsAskedBy(delegated)).toEqual(['touch ran-subagent']);
    } else {
      const needy = {
        conversationId,
        providerId,
        input: 'Go',
        requiredCapabilities: ['extension.subagents'],
      };
      await expect(service.submit(needy)).rejects.toMatchObject({ code: 'CAPABILITY_UNSUPPORTED' });
    }

    // A cancel that ended the sleep before its shell would let the shell go on to the `touch`.
    const { command, count } = uniqueSleep();
    const run = `setsid ${command} >/dev/null 2>&1 & ${command}; touch ran-late`;
    const cancelled = await send(script({ run }), ALLOW);
    await service.until(cancelled, 'tool.started');
    await expect.poll(count, patiently).toBe(2);
    await client.cancelExecution(cancelled.id);
    expect((await service.finish(cancelled)).state).toBe('cancelled');
    expect(commandLines().filter((line) => line.includes(command))).toEqual([]);
    expect(await made()).toEqual([]);
  });
});

// One test, so that the long wait passes while the other harness works.
test('a long retry-after is waited out, and a loop of empty replies is stopped', SLOW, async () => {
  const service = await startRealService();
  const limited = script({ fail: { status: 429, retryAfter: 35, times: 1 } }, { say: 'Back.' });
  const [patient, looping] = await Promise.all([
    service.complete({ providerId: 'claude-code', input: limited }),
    service.complete({ providerId: 'opencode', input: script({ fail: { as: 'empty' } }) }),
  ]);
  expect(patient).toMatchObject({ state: 'succeeded', finalOutput: 'Back.' });
  expect(dataOf(patient, 'notice').filter(({ code }) => code === 'MODEL_RETRY')).toHaveLength(1);

  expect(looping.error).toMatchObject({
    code: 'MODEL_UNAVAILABLE',
    message: expect.stringContaining('empty reply'),
  });
  expect(textOf(looping)).toBe('');
  const calls = service.model.requests.filter(({ api, body }) => api !== 'anthropic' && body.tools?.length);
  expect(calls.length).toBeGreaterThan(0);
  // It is stopped at the twelfth, and may begin a few more before that reaches it.
  expect(calls.length).toBeLessThan(24);
});
