import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { SessionConfig } from '@harness-runtime/core';
import { createLocalHost, installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { onTestFinished } from 'vitest';
import { findHarness } from '../src/catalogue/index.ts';
import { tryGate } from '../src/proof/trial.ts';

/** A real harness in a git repository, working in its folder `subfolder`. */
export async function inRepository(id: string, subfolder: string) {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), 'repository-')));
  const root = join(outside, 'repository');
  const workspace = join(root, subfolder);
  mkdirSync(workspace, { recursive: true });
  execFileSync('git', ['init', '-q'], { cwd: root });
  const model = await startScriptedModel();
  const env = { PATH: process.env.PATH };
  const machine = createLocalHost({ dataDir: join(outside, 'data'), workspace, asUser: true, env });
  onTestFinished(async () => {
    await Promise.all([machine.close(), model.close()]);
    rmSync(outside, { recursive: true, force: true });
  });
  const { create, release } = findHarness(id);
  const endpoint = { baseUrl: `${model.url}/v1`, apiKey: 'scripted' };
  const command = await installRelease(release);
  const provider = create({ command, endpoint });
  const trial = () =>
    tryGate(machine, {
      id,
      api: 'openai-chat',
      create: (scripted) => create({ command, endpoint: scripted }),
    });

  function plant(files: Record<string, string>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  async function open(config: SessionConfig) {
    const scope = { conversationId: 'one', providerId: id };
    const { signal } = new AbortController();
    const host = await machine.enter(scope);
    const session = await provider.open({
      ...scope,
      config: { model: 'some-model', ...config },
      host,
      signal,
    });

    /** Commands, edits and MCP calls that mention `denied` are refused, and so is a read of `guarded.txt`. */
    return async function run(task: string | object[]) {
      const [events, asked] = [[], []];
      const prompt = typeof task === 'string' ? task : script(...task);
      await session.run({
        executionId: 'execution',
        input: prompt,
        prompt,
        images: [],
        signal,
        emit: async (event) => void events.push(event),
        async requestApproval(call) {
          asked.push(call);
          const isRefused = call.kind !== 'other' && /denied|guarded\.txt/.test(JSON.stringify(call.input));
          return isRefused ? { approved: false, reason: 'Not today.' } : { approved: true };
        },
        ask: async ([{ id }]) => ({ [id]: ['Mauve'] }),
        saveResumeToken: async () => {},
      });
      const data = (type: string) => events.filter((event) => event.type === type).map(({ data }) => data);
      const statuses = new Map(data('tool.completed').map(({ callId, status }) => [callId, status]));
      return {
        asked,
        calls: data('tool.started').map((call) => ({ ...call, status: statuses.get(call.callId) })),
        text: data('output.text.delta')
          .map(({ text }) => text)
          .join(''),
        notices: data('notice'),
        sentFirst: JSON.stringify(model.requests[0]?.body),
        sent: JSON.stringify(model.requests.at(-1)?.body),
      };
    };
  }

  return { root, workspace, outside, plant, open, trial, capabilities: provider.manifest.capabilities };
}
