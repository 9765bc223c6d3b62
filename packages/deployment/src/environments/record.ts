import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';
import { readRecord, writeRecord } from '../disk.ts';
import type { History } from '../files/history.ts';
import type { Workspaces } from '../files/workspaces.ts';

/** What setup needs of the deployment's files. */
export interface SetupFiles {
  workspaces: Workspaces;
  history: History;
  /** Resolves once no rewind has the conversation's files. */
  settle(conversationId: string): Promise<void>;
}

const SetupStateSchema = z.object({
  /** An agent had worked in the files before setup began, here or in the source of a fork. */
  hadAgent: z.boolean().optional(),
  /** Present once setup has begun. */
  environmentId: z.string().optional(),
  /** While a try is under way, or was cut off: when it began, the snapshot of that time, and once it has secrets, what `findOwn` gave. */
  open: z
    .object({ at: z.number(), before: z.string().optional(), own: z.array(z.string()).optional() })
    .optional(),
  done: z
    .object({
      /** The real paths for which the files were made. */
      workspace: z.string(),
      tools: z.string(),
      /** What it left in the workspace that no snapshot holds. */
      unheld: z.array(z.string()),
      /** The executions that had ended before. */
      earlier: z.array(z.string()),
    })
    .optional(),
});

/** How far a conversation's setup has come. It lies with the files, so it is true of them on whichever node they are. */
export type SetupState = z.infer<typeof SetupStateSchema>;

export async function readSetupState(directory: string): Promise<SetupState> {
  return (await readRecord(join(directory, 'setup.json'), SetupStateSchema)) ?? {};
}

/** A reader, such as a browser token, must not get what setup has yet to scrub. */
export async function assertNoSecretsIn(directory: string): Promise<void> {
  if (!(await readSetupState(directory)).open?.own) return;
  const message =
    'Setup is under way in this conversation, so its files may hold secrets. Read them once it has ended.';
  throw new ProtocolError('INVALID_STATE', message);
}

/** For a snapshot, during which setup may begin or end. */
export async function withoutSecrets<Taken>(directory: string, take: () => Promise<Taken>): Promise<Taken> {
  await assertNoSecretsIn(directory);
  const taken = await take();
  await assertNoSecretsIn(directory);
  return taken;
}

export function writeSetupState(directory: string, state: SetupState): Promise<void> {
  return writeRecord(join(directory, 'setup.json'), state);
}
