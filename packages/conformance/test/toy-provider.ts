import { spawn } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import type { Provider } from '@harness-runtime/core';
import { PROTOCOL_VERSION, ProtocolError } from '@harness-runtime/protocol';
import type { ProviderDriver } from '../src/index.ts';
import { openExtensions } from './toy-extensions.ts';

const order = (fields) => ({ input: JSON.stringify(fields) });
const CODES = { 401: 'MODEL_AUTH', 429: 'MODEL_RATE_LIMITED', 500: 'MODEL_UNAVAILABLE' };
const USAGE = { inputTokens: 7, outputTokens: 3 };
const CLAIMS = [
  'event.streaming',
  'execution.cancel',
  'action.durable',
  'action.approval',
  'action.input',
  'artifact.list',
  'conversation.continuity',
  'policy.enforce',
  'output.reasoning',
  'output.structured',
  'usage.tokens',
  'extension.subagents',
  'extension.skills',
  'extension.mcp',
  'input.image',
  'model.effort',
];

export const toyDriver: ProviderDriver = {
  say: (say) => order({ say }),
  receive: (text) => ({ input: text, reply: text }),
  hang: (hang) => order({ hang }),
  think: (think, say) => order({ think, say }),
  run: (command) => order({ command }),
  runOnce: (command) => order({ command }),
  runAll: ([command, next]) => order({ command, next }),
  read: (read) => order({ read }),
  echoSteer: (_text, command) => order({ command }),
  mend: (heard, command) => order({ later: { heard, command } }),
  showEffort: () => order({ effort: true }),
  callTool: (_tool, input) => order({ server: 'app', tool: 'orders_look_up', input }),
  delegate: (command) => order({ command, delegate: true }),
  write: (path, content) => order({ path, content }),
  ask: (ask) => order({ ask }),
  recall: (recall) => order({ recall }),
  find: (find) => order({ find }),
  openSkill: (skill, file) => order({ skill, file }),
  callMcp: (server, tool, input) => order({ server, tool, input }),
  spend: () => ({ ...order({ say: 'Spent.' }), usage: USAGE }),
  json: (value) => order({ say: JSON.stringify(value) }),
  artifact: (name, mediaType) => order({ artifact: { name, mediaType } }),
  fail: (fail) => order({ fail }),
};

/** A small harness with real commands, files and memory. It conforms unless it is given a fault. */
export function toyProvider(fault = '', claims = {}): Provider {
  return {
    manifest: {
      id: 'toy',
      name: 'Toy',
      version: '1.0.0',
      protocolVersion: fault === 'names another protocol version' ? '2020-01-01' : PROTOCOL_VERSION,
      topologies: ['subprocess'],
      capabilities: { ...Object.fromEntries(CLAIMS.map((name) => [name, 'native'])), ...claims },
    },
    settings: { instructions: true },
    probe: async () => ({ readiness: { installed: fault !== 'is not installed', authenticated: true } }),
    open: (context) => openSession(context, fault),
  };
}

async function openSession({ host, config, resumeToken }, fault) {
  const shared = fault === 'shares memory between conversations';
  const memoryFile = shared ? join(host.workspace, '../../../shared-memory') : join(host.home, 'memory');
  const resumed = fault === 'cannot move' ? resumeToken === host.workspace : resumeToken !== undefined;
  const resumes = shared || (resumed && fault !== 'forgets in a new session');
  let memory = resumes ? await readFile(memoryFile, 'utf8').catch(() => '') : '';
  let turns = 0;
  let later: object | undefined;
  const extensions = await openExtensions(host, config, fault);
  const stale = fault === 'keeps its first instructions' && resumes;

  async function run(turn) {
    const task = later ?? (turn.input.startsWith('{') ? JSON.parse(turn.input) : { say: turn.input });
    later = task.later;
    const emit = (type, data) => turn.emit({ type, data });
    const say = (text) => emit('output.text.delta', { messageId: 'reply', text });
    if (fault === 'cannot move') memory += turn.prompt.replace(turn.input, '');
    const known = `${memory} ${fault === 'drops instructions' || stale ? '' : config.instructions}`;
    memory = fault === 'forgets the conversation' ? '' : `${memory} ${turn.prompt}`;
    await writeFile(memoryFile, memory);
    await turn.saveResumeToken(host.workspace);

    if (task.fail) {
      if (fault === 'tells a 401 as success') return say('Please log in.');
      if (fault === 'loses its history on failure') await writeFile(memoryFile, '');
      throw new ProtocolError(
        fault === 'has one error code' ? 'PROVIDER_ERROR' : CODES[task.fail],
        'It failed.',
      );
    }
    if (task.hang) {
      if (fault !== 'holds text back') await say(task.hang);
      return new Promise((resolve) => {
        if (turn.signal.aborted && fault !== 'ignores a cancel') resolve(undefined);
        if (fault !== 'ignores a cancel') turn.signal.addEventListener('abort', () => resolve(undefined));
      });
    }
    if (task.think) {
      const type = fault === 'reports reasoning as text' ? 'output.text.delta' : 'output.reasoning.delta';
      await emit(type, { messageId: 'thought', text: task.think });
    }
    if (task.say?.startsWith('/') && fault === 'obeys slash commands') await say('Commands: /help');
    else if (task.say) await say(fault === 'splits at U+2028' ? task.say.replace('\u2028', '\n') : task.say);
    if (task.recall) await say(known.includes(task.recall) ? 'remembered' : 'forgotten');
    if (task.find) await say(extensions.sees(turn, task.find) ? 'present' : 'absent');
    if (task.heard && fault !== 'drops a failed check')
      await say(turn.prompt.includes(task.heard) ? 'present' : 'absent');
    if (task.effort) await say(fault === 'drops the effort' ? 'medium' : config.effort);
    if (task.read) {
      const text = await readFile(join(host.workspace, task.read), 'utf8');
      await writeFile(memoryFile, memory + text);
      memory += text;
      await say(text);
    }
    if (turn.added?.isFollowUp && fault === 'repeats a steer') await say(turn.input);
    if (task.skill) await extensions.openSkill(turn, task);
    if (task.server) {
      const [, told] = /That call has run.* It returned: (.*)/.exec(turn.prompt) ?? [];
      const answer = told ?? (await extensions.callMcp(turn, task));
      await say(fault === 'drops the answer' ? 'Done.' : answer);
    }
    if (task.artifact && fault !== 'lists no artifact') await emit('artifact.created', task.artifact);
    if (task.ask) {
      const answers = await turn.ask([{ id: 'only', text: task.ask }]);
      await say(fault === 'drops the answer' ? 'Red' : answers.only[0]);
    }
    if (task.delegate)
      await emit('tool.started', { callId: 'agent', name: 'agent', kind: 'other', input: {} });
    const isDone =
      turn.prompt.includes('[shell succeeded]') && fault !== 'ignores what it is told of a restart';
    if ((task.command && !isDone) || task.path) await useTool(turn, host, task, fault);
    if (task.next) await useTool(turn, host, { command: task.next, callId: 'next' }, fault);
    if (task.delegate) await emit('tool.completed', { callId: 'agent', status: 'succeeded', output: '' });
    turns = fault === 'adds usage up' ? turns + 1 : 1;
    await emit('usage.updated', {
      inputTokens: USAGE.inputTokens * turns,
      outputTokens: USAGE.outputTokens * turns,
    });
  }
  return { resumed, run, close: extensions.close };
}

async function useTool(turn, host, { command, path, content, delegate, callId = 'call' }, fault) {
  const ids = {
    callId,
    ...(delegate && fault !== 'hides the subagent' && { parentCallId: 'agent' }),
  };
  const shownPath = fault === 'gives absolute paths' ? join(host.workspace, path ?? '') : path;
  const call = command
    ? {
        ...ids,
        name: 'shell',
        kind: fault === 'takes cat for a read' && /^cat /.test(command) ? 'read' : 'execute',
      }
    : { ...ids, name: 'write', kind: 'edit' };
  call.input = command ? { command, path: '.' } : { path: shownPath };
  const target = path && (await host.locate(path));
  if (target !== path && fault !== 'ignores links') call.input.paths = [path, target];

  async function perform() {
    if (command) return runCommand(turn, host, command, fault);
    await writeFile(join(host.workspace, path), content);
    const diff = `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${content}`;
    return { status: 'succeeded', output: '', ...(fault !== 'gives no diff' && { diff }) };
  }

  await turn.emit({ type: 'tool.started', data: call });
  if (fault === 'runs the tool before approval') await perform();
  const { approved } = fault === 'never asks' ? { approved: true } : await turn.requestApproval(call);
  const cancelled = turn.signal.aborted;
  if (!approved && fault === (cancelled ? 'takes a cancel for approval' : 'ignores a denial'))
    await perform();
  const pretends = approved && fault === 'only pretends to write';
  const unperformed = { status: approved ? 'succeeded' : 'denied', output: '' };
  const outcome = approved && !pretends ? await perform() : unperformed;
  const completed = { type: 'tool.completed', data: { ...ids, ...outcome } };
  if (fault !== 'leaves a call open') await turn.emit(completed);
  if (fault === 'completes a call twice') await turn.emit(completed);
}

async function runCommand(turn, host, command, fault) {
  if (fault === 'starts a process outside the host') {
    const child = spawn('sh', ['-c', command], { cwd: host.workspace, stdio: 'ignore' });
    await new Promise((resolve) => turn.signal.addEventListener('abort', resolve));
    child.kill();
    return { status: 'failed', output: '' };
  }
  const child = await host.spawn({ command: 'sh', args: ['-c', command] });
  turn.signal.addEventListener('abort', () => child.kill());
  const output = await readText(child.stdout);
  return { status: (await child.exited).exitCode === 0 ? 'succeeded' : 'failed', output };
}
