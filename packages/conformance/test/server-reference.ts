import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from '@harness-runtime/core';
import { createLocalHost } from '@harness-runtime/host';
import { ProtocolError } from '@harness-runtime/protocol';
import { mock } from '@harness-runtime/provider-mock';
import { createApp } from '@harness-runtime/server';
import { onTestFinished } from 'vitest';
import { NO_BYTES } from '../src/provider/no-bytes.ts';

export const KEYS = { apiKey: 'key-one', otherTenantApiKey: 'key-two' };

const TENANTS = new Map([
  ['Bearer key-one', 'one'],
  ['Bearer key-two', 'two'],
]);

export const FIXTURES = {
  environmentId: 'good',
  failingEnvironmentId: 'bad',
  gitUrl: 'https://me:secret@git.test/app',
  endpointProviderId: 'caller',
  endpointId: 'working',
  failingEndpointId: 'revoked',
};
const SETUPS = new Map([
  ['good', ['echo one', 'true']],
  ['bad', ['echo one', 'exit 3', 'true']],
]);

const files = {
  ...NO_BYTES,
  createWorkspace: async () => ({ url: 'https://git.test/app', ref: 'main', baseCommit: 'a'.repeat(40) }),
};

function toyEnvironments() {
  const ready = new Set();
  return {
    async admit(_tenant, id) {
      if (!SETUPS.has(id)) throw new ProtocolError('NOT_FOUND', 'There is no such environment.');
    },
    async finishCutOff() {},
    async prepare({ execution: { conversationId, effectiveConfig }, run }) {
      const commands = SETUPS.get(effectiveConfig.environmentId);
      if (!commands || ready.has(conversationId)) return;
      await run({ commands, secrets: {}, masked: [] });
      ready.add(conversationId);
    },
  };
}

/** Gives a harness the id of its endpoint in place of a key. */
const toyGateway = {
  nameEndpoints: async (choices) =>
    choices.map(({ endpointId }) => {
      if ([undefined, 'working', 'revoked'].includes(endpointId)) return endpointId;
      throw new ProtocolError('NOT_FOUND', 'There is no such endpoint.');
    }),
  serves: async () => true,
  listModels: async () => [],
  admit: async () => {},
  settle: async () => {},
  begin: async ({ endpointId: apiKey }) => ({
    endpoint: apiKey && { apiKey },
    report() {},
    end: async () => {},
  }),
};

const caller = {
  manifest: { ...mock().manifest, id: 'caller' },
  settings: { modelApis: ['anthropic'] },
  open: ({ endpoint }) => ({
    async run() {
      if (endpoint?.apiKey === 'revoked') throw new ProtocolError('MODEL_AUTH', 'The key was refused.');
    },
  }),
};

/** The parts that a server needs for checks and setup. They make each of its executions a little slower. */
export function withCommands() {
  const dataDir = mkdtempSync(join(tmpdir(), 'reference-'));
  const host = createLocalHost({ dataDir });
  onTestFinished(() => host.close().then(() => rm(dataDir, { recursive: true, force: true })));
  return { host, environments: toyEnvironments() };
}

export function referenceServer(parts = {}) {
  const runtime = createRuntime({ providers: [mock(), caller], files, gateway: toyGateway, ...parts });
  const app = createApp(runtime, {
    authenticate(request) {
      const tenant = TENANTS.get(request.headers.get('authorization') ?? '');
      if (!tenant) throw new ProtocolError('UNAUTHENTICATED', 'Send a key of this server.');
      return tenant;
    },
  });
  return { runtime, app };
}
