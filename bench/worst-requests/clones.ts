import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GitServer } from '../../packages/deployment/test/git-server.ts';
import type { Client } from './client.ts';
import type { RecordMaker } from './records.ts';

/** Makes clones with the most to push or to fetch. Each has a repository of its own. */
export function cloneMaker(client: Client, make: RecordMaker, remote: GitServer) {
  const { credentials } = remote;

  async function clone() {
    const repository = remote.create(randomUUID(), { 'notes.txt': 'Notes\n' });
    const workspace = { git: { url: repository.url, credentials } };
    return { repository, id: (await client.json('POST', '/v1/conversations', { workspace })).id };
  }

  return {
    async toPush() {
      const { id } = await clone();
      await make.manyFiles(id);
      return { at: [id], body: { branch: 'work', message: 'x'.repeat(65_536), credentials } };
    },
    async toFetch() {
      const { id, repository } = await clone();
      const commit = repository.commit({ large: 'A line of text.\n'.repeat(1_250_000) });
      for (let at = 0; at < 2000; at++)
        writeFileSync(join(repository.path, `refs/heads/b${at}`), `${commit}\n`);
      return { at: [id], body: { credentials } };
    },
  };
}

export type CloneMaker = ReturnType<typeof cloneMaker>;
