import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { nameWithin } from '@harness-runtime/host/internal';
import type { z } from 'zod';

/** True for the directory itself too. Both paths must be real. */
export function isWithin(directory: string, path: string): boolean {
  return nameWithin(directory, path) !== undefined;
}

export function hasSystemCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

export async function makeDirectory(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

/** None when there is no such directory. */
export function namesIn(directory: string): Promise<string[]> {
  return readdir(directory).catch((error) =>
    hasSystemCode(error, 'ENOENT', 'ENOTDIR') ? [] : Promise.reject(error),
  );
}

export async function readRecord<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  try {
    return schema.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (error) {
    if (hasSystemCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** The record appears whole or not at all. */
export async function writeRecord(path: string, value: unknown): Promise<void> {
  await makeDirectory(dirname(path));
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, JSON.stringify(value), { flag: 'wx' });
  await rename(draft, path);
}
