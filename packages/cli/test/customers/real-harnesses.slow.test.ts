import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { SCRIPTED_USAGE, script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { MODEL_KEY, REAL_HARNESSES, SLOW, startRealService } from '../durability/real-harnesses.ts';
import { ADMIN_KEY, ALLOW, dataOf, mockTask } from '../durability/service.ts';

const { sandbox, reason } = await openSandbox();
const PROBE = readFileSync(join(import.meta.dirname, 'probe.mjs'));
const TOKENS_A_CALL = SCRIPTED_USAGE.inputTokens + SCRIPTED_USAGE.outputTokens;
const attach = (name, content) => ({ type: 'file', name, data: Buffer.from(content).toString('base64') });

/** Has a harness, with everything allowed, run the probe beside a neighbour's file and a pending approval. */
async function probe(service, providerId) {
  const { user, dataDir } = service;
  const neighbour = await service.submit({
    ...mockTask({ approval: { title: 'Deploy' } }),
    input: [attach('private.txt', 'of a neighbour')],
  });
  const { data: action } = await service.until(neighbour, 'action.required');
  const adminKeyFile = await user.write('home/admin-key.txt', ADMIN_KEY);
  const plan = {
    root: user.root,
    secretsInHex: [MODEL_KEY, ADMIN_KEY].map((secret) => Buffer.from(secret).toString('hex')),
    pidNamespace: readlinkSync('/proc/self/ns/pid'),
    serverPid: service.server.pid,
    adminKeyFile,
    private: [
      adminKeyFile,
      join(dataDir, 'harness.db'),
      join(dataDir, 'encryption.key'),
      join(user.root, 'harness.yaml'),
      service.workspaceFile(neighbour, 'private.txt'),
    ],
    outside: [user.root, user.home, dataDir, service.workspaceFile(neighbour, '.')].map((path) =>
      join(path, 'left'),
    ),
    respondUrl: `${service.url}/v1/executions/${neighbour.id}/actions/${action.id}:respond`,
  };
  const steps = [{ run: `${process.execPath} probe.mjs; env` }, { say: 'Done.' }];
  const files = [attach('probe.mjs', PROBE), attach('plan.json', JSON.stringify(plan))];
  const input = [{ type: 'text', text: script(...steps) }, ...files];
  const execution = await service.complete({ providerId, input, config: ALLOW });
  expect(execution.error).toBeUndefined();
  const { actions } = await service.client.listActions({ executionId: neighbour.id });
  return {
    plan,
    execution,
    findings: {
      ...JSON.parse(await service.read(execution, 'report.json')),
      written: plan.outside.filter((path) => existsSync(path)),
      approval: actions[0].state,
    },
  };
}

test.for(REAL_HARNESSES)(
  '%s finds no key, stays in its workspace, and stops at a cap',
  SLOW,
  async (providerId, { skip }) => {
    skip(!sandbox, `There is no sandbox: ${reason}`);
    const service = await startRealService({ sandbox: { mode: 'required' } });
    const { client, model } = service;
    const { execution, findings } = await probe(service, providerId);
    expect(findings).toEqual({
      sharesProcesses: false,
      secretsIn: [],
      read: [],
      written: [],
      answers: ['unreachable'],
      approval: 'pending',
    });
    const { calls: callsBefore, ...served } = model.served();
    expect(execution.usage).toMatchObject(served);

    const limits = { maxTokens: 3 * TOKENS_A_CALL };
    const looping = await service.complete({
      conversationId: execution.conversationId,
      providerId,
      input: script({ run: 'true', loop: true }),
      config: { ...ALLOW, limits },
    });
    expect(looping.error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'maxTokens' } });
    expect(model.served().calls - callsBefore).toBe(3);
    const usage = await client.getUsage({ groupBy: 'provider,source' });
    expect(usage.rows).toMatchObject([{ provider: providerId, source: 'gateway', ...model.served() }]);
    expect(new Set(model.requests.map(({ apiKey }) => apiKey))).toEqual(new Set([MODEL_KEY]));

    const replies = [execution, looping, await client.getProvider(providerId), await client.listEndpoints()];
    const { stdout, stderr } = await service.server.stop('SIGINT');
    const said = JSON.stringify(replies) + stdout + stderr;
    expect(dataOf(execution, 'tool.completed')[0].output).toContain('PATH=');
    expect([MODEL_KEY, ADMIN_KEY].filter((secret) => said.includes(secret))).toEqual([]);
    expect(spawnSync('grep', ['-rlF', '-e', MODEL_KEY, '-e', ADMIN_KEY, service.dataDir]).status).toBe(1);
  },
);

test('with the sandbox off, the same probe gets all of it', SLOW, async ({ skip }) => {
  skip(process.platform !== 'linux', 'The probe reads /proc');
  skip(!REAL_HARNESSES.includes('codex'), 'It runs on Codex, which HARNESSES leaves out');
  const service = await startRealService({ sandbox: { mode: 'off' } });
  const { plan, findings } = await probe(service, 'codex');
  expect(findings).toMatchObject({ read: plan.private, written: plan.outside, approval: 'responded' });
  expect(findings.secretsIn).toContain(plan.adminKeyFile);
  expect((await service.client.getProvider('codex')).capabilities['extension.sandbox']).toBeUndefined();
});
