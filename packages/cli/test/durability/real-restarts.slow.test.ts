import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { describe, expect, test } from 'vitest';
import { SLOW, startRealService } from './real-harnesses.ts';
import { ALLOW, dataOf, patiently } from './service.ts';

const append = (word) => ({ run: `echo ${word} >> runs; echo ${word}-$((40 + 2))` });
/** The model is at work on it until the server stops. */
const held = (word) => ({ say: `Thinking-${word}`, hang: true });

function historyOf({ dataDir }, { conversationId }) {
  const home = join(dataDir, 'conversations', conversationId, 'home');
  const files = globSync('*/.{claude/projects,codex/sessions}/**/*.jsonl', { cwd: home });
  return files.map((name) => readFileSync(join(home, name), 'utf8')).join('');
}

describe.each(['claude-code', 'codex'])('%s', (providerId) => {
  test(
    'a turn goes on after kill -9 and SIGTERM, and its patch, usage and cap cover all of it',
    SLOW,
    async () => {
      const service = await startRealService({ server: { drainMs: 0 } });
      const { client, model } = service;
      const input = script(append('one'), held('two'), append('two'), held('last'), {
        say: 'Got {{result}}',
      });
      const started = await service.submit({ providerId, input, config: ALLOW });

      const signals = ['SIGKILL', 'SIGTERM'];
      const seen = [];
      for await (const event of client.streamEvents(started.id)) {
        seen.push(event);
        if (event.type !== 'output.text.delta' || !event.data.text.includes('Thinking')) continue;
        // Claude Code writes its history a moment late. The crash test also kills it before that.
        await expect.poll(() => historyOf(service, started), patiently).toContain('one-42');
        await service.server.stop(signals.shift());
        await service.start();
      }

      const execution = await service.finish(started);
      expect(execution).toMatchObject({ state: 'succeeded', finalOutput: expect.stringContaining('two-42') });
      expect(execution.events).toEqual(seen);
      expect(dataOf(execution, 'run.suspended').map(({ reason }) => reason)).toEqual(['restart', 'shutdown']);
      expect(dataOf(execution, 'notice').filter(({ code }) => code === 'RESTARTED')).toHaveLength(2);
      expect(dataOf(execution, 'tool.completed').map(({ status }) => status)).toEqual([
        'succeeded',
        'succeeded',
      ]);
      expect(await service.read(execution, 'runs')).toBe('one\ntwo\n');
      expect(await (await client.downloadPatch(execution.id)).text()).toContain('\n+one\n+two\n');
      expect(model.requests.at(-1).rawBody, "the harness's own history").toMatch(
        /"(tool_result|\w+_call_output)".*one-42.*What you had done/,
      );
      const [total] = (await client.getUsage()).rows;
      expect(total.calls).toBe(5);
      expect(execution.usage).toMatchObject({
        inputTokens: total.inputTokens,
        outputTokens: total.outputTokens,
      });

      // The first call stays under the cap, and the one that the crash cuts reaches it.
      const limits = { maxTokens: 121 };
      const capped = await service.submit({
        providerId,
        input: script(append('three'), held('four'), append('four')),
        config: { ...ALLOW, limits },
      });
      await service.until(capped, 'output.text.delta');
      await service.crashAndRestart();
      const { error, usage } = await service.finish(capped);
      expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'maxTokens' } });
      expect(usage.inputTokens).toBeGreaterThan(100);
      expect(await service.read(capped, 'runs')).toBe('three\n');
    },
  );
});
