import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { serve, sh } from './files-support.ts';
import { startGitServer } from './git-server.ts';

export const FILES = { 'a.txt': 'one\n', 'b.txt': 'two\n' };

/** A remote with one repository, and a server that may reach it. */
export async function withRemote(files = FILES, options = {}) {
  const [remote, server] = await Promise.all([
    startGitServer(),
    serve({ gitHosts: ['127.0.0.1'], ...options }),
  ]);
  onTestFinished(remote.close);
  const { credentials } = remote;
  const origin = remote.create('app', files ?? undefined);
  const open = (id, node = server) => ({
    id,
    workspace: join(node.dataDir, 'conversations', id, 'workspace'),
    /** As a process of the agent's would, between two executions. */
    sh: (script) => sh(join(node.dataDir, 'conversations', id, 'workspace'), script).trim(),
    async run(script, parts?) {
      const execution = await node.run(id, script, parts);
      expect([execution.state, execution.error]).toEqual(['succeeded', undefined]);
      return execution;
    },
    push: (request = {}) =>
      node.post(`/v1/conversations/${id}:push`, { branch: 'fix', credentials, ...request }),
    fetch: (request = {}) => node.post(`/v1/conversations/${id}:fetch`, { credentials, ...request }),
    patch: () => node.text(`/v1/conversations/${id}/patch`),
    fork: async () => open((await node.post(`/v1/conversations/${id}:fork`, {})).id, node),
  });
  const clone = async (git = {}) =>
    open(await server.converse({ git: { url: origin.url, credentials, ...git } }));
  const filesOf = (ref = 'fix') => origin.git('ls-tree', '-r', '--name-only', ref).split('\n');
  return { remote, server, origin, credentials, open, clone, filesOf };
}

export function namesIn(patch) {
  return Array.from(patch.matchAll(/^diff --git a\/(\S+)/gm), ([, name]) => name);
}

export function rejected(reason) {
  return { status: 409, code: 'PUSH_REJECTED', details: { reason } };
}
