import { join } from 'node:path';
import { z } from 'zod';
import { readRecord, writeRecord } from '../disk.ts';

const RECORD = 'byproducts.json';
const SpanSchema = z.object({ before: z.string(), after: z.string() });
type Span = z.infer<typeof SpanSchema>;

/** The snapshots on either side of what setup and checks did in a conversation, oldest first. */
export async function readByproductSpans(directory: string): Promise<Span[]> {
  return (await readRecord(join(directory, RECORD), z.array(SpanSchema))) ?? [];
}

/** Notes changes that are not the agent's, so that a push and the conversation's patch can leave them out. */
export async function addByproductSpan(directory: string, before: string, after: string): Promise<void> {
  if (before === after) return;
  const earlier = await readByproductSpans(directory);
  // Work that was cut off after this write is closed again.
  await writeRecord(join(directory, RECORD), [
    ...earlier.filter((each) => each.before !== before || each.after !== after),
    { before, after },
  ]);
}
