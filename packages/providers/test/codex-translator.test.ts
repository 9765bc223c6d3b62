import { EVENT_TYPES } from '@harness-runtime/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rulesIn } from '../src/codex/rules.ts';
import { unwrapCommand } from '../src/codex/shell-command.ts';
import { Translator } from '../src/codex/translator.ts';
import { UsageMeter } from '../src/codex/usage.ts';

const newTranslator = () =>
  new Translator(
    { workspace: '/w', locate: async (path) => path, readFile: async () => undefined },
    new UsageMeter(),
  );

test('any script survives quoting and unwrapping', () => {
  const anyScript = fc.oneof(fc.string({ unit: 'binary' }), fc.string());
  fc.assert(
    fc.property(anyScript, (script) => {
      expect(unwrapCommand(`/bin/bash -c '${script.replaceAll("'", `'"'"'`)}'`)).toBe(script);
      expect(unwrapCommand(`/usr/bin/zsh -lc "${script.replace(/["\\$`]/g, '\\$&')}"`)).toBe(script);
    }),
    { seed: 1 },
  );
});

test.each([
  './bash -c ls',
  '/tmp/bin/bash -c ls',
  'bash -c ls',
  '/bin/bash -ic ls',
  '/bin/bash -c ls extra',
  "/bin/bash -c 'ls'; rm x",
  '/bin/bash -c "$(rm x)"',
  "/bin/bash -c 'ls",
  '/bin/bash -c ls\n',
  '/bin/bash -c ',
])('%j keeps its wrapper', (command) => {
  expect(unwrapCommand(command)).toBe(command);
});

test('of a rule file, only the rules that forbid are kept', () => {
  const source = `# prefix_rule(pattern = ["ls"], decision = "forbidden")
prefix_rule(pattern = ["cat"], decision = "allow")
prefix_rule(
    pattern = ['git', ["push", "reset"], "#1",],  # It's risky.
    decision = "forbidden",
    justification = "Ask first.",
    match = [["git", "push", "#1"]],
)
prefix_rule(pattern = [], decision = "forbidden")
prefix_rule(pattern = WORDS, decision = "forbidden")`;
  expect(rulesIn(source)).toEqual([
    'prefix_rule(pattern = ["git",["push","reset"],"#1"], decision = "forbidden", justification = "Ask first.")\n',
  ]);
});

test('noise is ignored, and anything else that is not understood gives a notice', async () => {
  const translator = newTranslator();
  const notice = [{ type: 'notice', data: { code: 'OUTPUT_SKIPPED' } }];
  expect(await translator.translate('thread/status/changed', {})).toEqual([]);
  expect(await translator.translate('new/method', {})).toMatchObject(notice);
  expect(await translator.translate('item/started', { item: { type: 'newItem' } })).toMatchObject(notice);
  expect(await translator.translate('item/agentMessage/delta', { delta: 1 })).toMatchObject(notice);
  expect(translator.calls.failure).toBeUndefined();
});

test('a patch that was never announced cannot be approved', async () => {
  const request = newTranslator().calls.callToApprove('item/fileChange/requestApproval', { itemId: 'a' });
  await expect(request).rejects.toThrow('unknown patch');
});

test('any messages give valid events, with each call started once and before its other events', async () => {
  const often = (...values: unknown[]) =>
    fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 9 }, fc.jsonValue({ maxDepth: 1 }));
  const id = often('a', 'b', 'c');
  const text = often('', 'text', '/bin/sh -c ls');
  const status = often('inProgress', 'completed', 'failed', 'declined');
  const tokens = fc.record({ inputTokens: often(1, Number.MAX_SAFE_INTEGER), outputTokens: often(0, 2) });
  const kind = fc.record({ type: often('add', 'delete', 'update'), move_path: often(null, 'b') });
  const params = fc.record({
    itemId: id,
    delta: text,
    command: text,
    cwd: text,
    message: text,
    willRetry: often(true),
    error: fc.record({ message: text, codexErrorInfo: often('other', { any: { httpStatusCode: 401 } }) }),
    plan: fc.array(fc.record({ step: text, status }), { maxLength: 2 }),
    tokenUsage: fc.record({ total: tokens, last: tokens }),
    item: fc.record({
      type: often('agentMessage', 'commandExecution', 'fileChange', 'webSearch'),
      id,
      text,
      command: text,
      cwd: text,
      status,
      changes: fc.array(fc.record({ path: id, kind, diff: text }), { maxLength: 2 }),
    }),
  });
  const method = fc.constantFrom(
    'item/started',
    'item/completed',
    'item/agentMessage/delta',
    'item/commandExecution/outputDelta',
    'item/commandExecution/requestApproval',
    'item/fileChange/requestApproval',
    'turn/plan/updated',
    'thread/tokenUsage/updated',
    'error',
    'warning',
  );
  const messages = fc.array(fc.tuple(method, fc.oneof(params, params, fc.jsonValue())), { size: 'medium' });

  await fc.assert(
    fc.asyncProperty(messages, async (sequence) => {
      const translator = newTranslator();
      const last = new Map<string, string>();
      for (const [name, value] of sequence) {
        const request = name.endsWith('requestApproval')
          ? await translator.calls.callToApprove(name, value).catch(() => undefined)
          : undefined;
        if (request) translator.calls.decided(request.call.callId, true);
        for (const { type, data } of request?.events ?? (await translator.translate(name, value))) {
          EVENT_TYPES[type].data.parse(data);
          if (!('callId' in data)) continue;
          expect(last.has(data.callId)).toBe(type !== 'tool.started');
          expect(last.get(data.callId)).not.toBe('tool.completed');
          last.set(data.callId, type);
        }
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
