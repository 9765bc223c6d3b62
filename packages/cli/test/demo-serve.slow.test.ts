import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { SLOW } from './durability/real-harnesses.ts';
import { newUser } from './support.ts';

async function isRunning(commandLine) {
  const ids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const lines = await Promise.all(ids.map((id) => readFile(`/proc/${id}/cmdline`, 'utf8').catch(() => '')));
  return lines.includes(`${commandLine.replaceAll(' ', '\0')}\0`);
}

test(
  'demo --serve gives the tour on real harnesses, and kill ends what a turn left behind',
  SLOW,
  async () => {
    const user = await newUser();
    await user.withHarnesses();
    await user.write('home/.config/harness-runtime/config.yaml', 'not: [valid');
    const demo = user.start(['demo', '--serve', '--json']);
    const { url, signInUrl, dataDir } = JSON.parse((await demo.printed(/^\{.*\}\n/))[0]);
    expect(signInUrl).toBeUndefined();
    const client = createClient({ baseUrl: url, apiKey: await readFile(join(dataDir, 'admin.key'), 'utf8') });

    async function tour(providerId) {
      const events = [];
      const onEvent = (event) => events.push(event);
      const execution = await client.run({ providerId, input: 'Anything', onEvent, onApproval: () => true });
      expect(execution.finalOutput, execution.error?.message).toContain('**Scripted**');
      expect(execution.usage.costUsd).toBeGreaterThan(0);
      expect(events.map(({ type }) => type)).toEqual(
        expect.arrayContaining(['output.reasoning.delta', 'plan.updated', 'action.required']),
      );
      expect(events.some(({ data }) => data.diff?.includes('+<!doctype html>'))).toBe(true);
      return execution.conversationId;
    }
    const [id] = await Promise.all([tour('claude-code'), tour('codex')]);

    const sleeper = `sleep 600.${process.pid}`;
    const task = script({ run: `setsid ${sleeper} >/dev/null 2>&1 &` }, { say: 'Left it running.' });
    const options = { env: { HARNESS_DATA_DIR: dataDir } };
    expect((await user.harness(['send', id, '--policy', 'allow', task], options)).stdout).toBe(
      'Left it running.\n',
    );
    expect(await isRunning(sleeper)).toBe(true);
    expect((await user.harness(['kill', id], options)).code).toBe(0);
    expect(await isRunning(sleeper)).toBe(false);
    expect(await (await client.downloadWorkspaceFile(id, 'index.html')).text()).toContain('<h1>');

    expect((await demo.stop('SIGINT')).code).toBe(0);
    expect(await user.leftInTemp()).toEqual([]);
  },
);
