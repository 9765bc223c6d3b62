import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { script } from '../../packages/scripted-model/src/index.ts';
import type { Client } from '../../packages/sdk/src/index.ts';

type Row = Record<string, unknown> & { message?: { role?: string } };

interface History {
  files: string;
  /** The fields that chain its rows. */
  id: string;
  parent: string;
  /** False for a row with the vendor's prompt, which is not ours to publish. */
  keeps(row: Row): boolean;
}

/** Read all that a harness leaves before you add it. */
const HISTORIES: Record<string, History> = {
  'claude-code': {
    files: '.claude/projects/*/*.jsonl',
    id: 'uuid',
    parent: 'parentUuid',
    keeps: ({ type }) => type === 'user' || type === 'assistant',
  },
  pi: {
    files: '.pi/sessions/*.jsonl',
    id: 'id',
    parent: 'parentId',
    keeps: ({ message }) => message?.role !== 'system',
  },
};
const CACHES = ['tmp/*/*', 'home/claude-code/.claude/rm-guard'];

export const HARNESSES = Object.keys(HISTORIES);

/** Gives the conversation of each harness. */
export async function runHarnesses(client: Client): Promise<Record<string, string>> {
  const conversations: Record<string, string> = {};
  for (const providerId of HARNESSES) {
    const input = script({ run: 'echo medlar > native.txt' }, { say: 'Done.' });
    const { state, error, conversationId } = await client.run({ providerId, input, onApproval: () => true });
    if (state !== 'succeeded') throw new Error(`${providerId} did not run: ${error?.message}`);
    conversations[providerId] = conversationId;
  }
  return conversations;
}

/** Takes the caches and the vendors' prompts out of a data directory that is not being served. */
export function trimHarnessFiles(dataDir: string): void {
  const find = (pattern: string): string[] => globSync(join(dataDir, 'conversations/*', pattern));
  for (const path of CACHES.flatMap(find)) rmSync(path, { recursive: true });
  for (const [providerId, { files, id, parent, keeps }] of Object.entries(HISTORIES)) {
    for (const path of find(`home/${providerId}/${files}`)) {
      const lines = readFileSync(path, 'utf8').trim().split('\n');
      const rows = lines.map((line): Row => JSON.parse(line)).filter(keeps);
      for (const [at, row] of rows.entries()) if (row[parent]) row[parent] = rows[at - 1]?.[id] ?? null;
      writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    }
  }
}
