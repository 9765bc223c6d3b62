import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { onTestFinished } from 'vitest';
import { openSetupCache } from '../src/environments/cache/cache.ts';
import { ENCRYPTION_KEY, scratch, sh } from './files-support.ts';

/** A repository, with what the script makes as its first commit. */
export function origin(script = 'echo 1 > package-lock.json; echo one > source') {
  const url = scratch();
  const commit = (change) =>
    sh(url, `${change}\ngit add -A; git commit -qm change; git rev-parse HEAD`).trim();
  const repository = {
    url,
    head: commit(`git init -qb main --template=; ${script}`),
    commit(change) {
      repository.head = commit(change);
    },
  };
  return repository;
}

/** The cache of one node, with no server around it. */
export async function openCache({ dataDir = scratch(), room = () => 2 ** 30, ...options } = {}) {
  const errors = [];
  const cache = await openSetupCache({
    store: createMemoryStore(),
    encryptionKey: ENCRYPTION_KEY,
    limit: { roomOf: async () => room() },
    logger: { info() {}, error: ({ err }) => errors.push(err) },
    dataDir,
    ...options,
  });
  onTestFinished(cache.close);

  /** Clones, and begins to prepare. `gate` is awaited before the script runs. */
  function start(
    { url, head },
    script,
    { gate = undefined, environment = {}, ref = 'main', ...request } = {},
  ) {
    const directory = join(dataDir, 'conversations', randomUUID());
    const [workspace, home] = [join(directory, 'workspace'), join(directory, 'tools')];
    sh(directory, `mkdir tools; git clone -q --template= -b ${ref} ${url} workspace`);
    const [stop, waiting, running] = [
      new AbortController(),
      Promise.withResolvers(),
      Promise.withResolvers(),
    ];
    const run = (text) => sh(workspace, `export HOME=${home}\n${text}`).trim();
    const state = { workspace, home, runs: 0, output: '', notices: [], codes: [], run };
    const done = cache.prepare(
      {
        tenant: 'acme',
        environment: { id: 'dev', setup: [script], ...environment },
        workspace,
        home,
        git: { url, baseCommit: head },
        isPristine: true,
        signal: stop.signal,
        notify({ code, message }) {
          state.codes.push(code);
          state.notices.push(message);
          if (code === 'SETUP_WAITING') waiting.resolve();
        },
        ...request,
      },
      async () => {
        state.runs++;
        running.resolve();
        await gate?.(stop.signal);
        try {
          state.output = run(script);
        } catch (error) {
          throw new ProtocolError('SETUP_FAILED', error.message);
        }
      },
    );
    const cancel = () => stop.abort(new Error('cancelled'));
    return { done: done.then(() => state), waiting: waiting.promise, running: running.promise, cancel };
  }
  const folder = join(dataDir, 'setup-cache');
  const onDisk = () => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);
  return { cache, errors, onDisk, start, prepare: (...given) => start(...given).done };
}
