import { join } from 'node:path';
import { messageOf } from '@harness-runtime/util/internal';
import { modelMessageSchema } from 'ai';
import { z } from 'zod';
import type { Reporter } from '../reporter.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { Memory } from './context.ts';

const MAX_HISTORY_BYTES = 48 * 2 ** 20;

const Saved = z.object({
  revision: z.int(),
  messages: z.array(modelMessageSchema.refine(({ role }) => role !== 'system')),
  preamble: z.string().optional(),
});

/** The messages of a conversation, kept in the agent's home. The resume token is the revision that the file must have reached. */
export interface History {
  /** False when the file is missing, damaged or stale. The core then restates the conversation from its log. */
  resumed: boolean;
  memory: Memory;
  /** Never rejects. */
  save(memory: Memory, reporter: Reporter): Promise<void>;
}

export async function openHistory(
  { host, worker }: ToolContext,
  token: string | undefined,
): Promise<History> {
  const path = join(host.home, 'history.json');
  async function load(): Promise<z.infer<typeof Saved> | undefined> {
    const file = await worker.request('read', { path, maxBytes: MAX_HISTORY_BYTES });
    const saved = Saved.parse(JSON.parse(file?.text ?? ''));
    return saved.revision >= Number(token) ? saved : undefined;
  }
  const saved = token === undefined ? undefined : await load().catch(() => undefined);
  let revision = saved?.revision ?? (Number(token) || 0);

  const history: History = {
    resumed: saved !== undefined,
    memory: { messages: saved?.messages ?? [], preamble: saved?.preamble },
    async save(memory, reporter) {
      history.memory = memory;
      await reporter.turn.saveResumeToken(String(++revision));
      await worker
        .request('write', { path, text: JSON.stringify({ revision, ...memory }) })
        .catch((error) =>
          reporter.notice(
            'HISTORY_NOT_SAVED',
            `A new session will get only a transcript. ${messageOf(error)}`,
          ),
        );
    },
  };
  return history;
}
