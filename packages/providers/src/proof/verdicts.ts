import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { defaultCacheDir } from '@harness-runtime/host/internal';
import { z } from 'zod';

const VerdictSchema = z.union([
  z.object({ passed: z.literal(true) }),
  z.object({ passed: z.literal(false), breach: z.string() }),
]);

/** What a trial showed for certain. */
export type Verdict = z.infer<typeof VerdictSchema>;

/** For the whole process, since several providers may run one program. */
const running = new Map<string, Promise<Verdict>>();
/** For a cache that cannot be written. */
const unsaved = new Map<string, Verdict>();

export function isBeingTried(key: string): boolean {
  return running.has(key);
}

export async function cachedVerdict(key: string): Promise<Verdict | undefined> {
  try {
    return unsaved.get(key) ?? VerdictSchema.parse(JSON.parse(await readFile(fileOf(key), 'utf8')));
  } catch {
    return undefined;
  }
}

/** Joins the trial that is running, or else starts one. Nothing is kept of one that rejects. */
export function reachVerdict(key: string, trial: () => Promise<Verdict>): Promise<Verdict> {
  const verdict = running.get(key) ?? tryAndKeep(key, trial).finally(() => running.delete(key));
  running.set(key, verdict);
  return verdict;
}

async function tryAndKeep(key: string, trial: () => Promise<Verdict>): Promise<Verdict> {
  // Another trial may have ended since the caller looked.
  const verdict = (await cachedVerdict(key)) ?? (await trial());
  await save(fileOf(key), verdict).catch(() => unsaved.set(key, verdict));
  return verdict;
}

async function save(file: string, verdict: Verdict): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(draft, JSON.stringify(verdict));
  await rename(draft, file);
}

function fileOf(key: string): string {
  return join(defaultCacheDir(), 'proofs', `${key}.json`);
}
