import { glob, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import type { JsonObject } from '@harness-runtime/protocol';
import { z } from 'zod';

const TAIL_BYTES = 4 * 1024 * 1024;

const Reply = z.object({
  toolCalls: z.array(
    z.object({
      id: z.string(),
      args: z.record(z.string(), z.json()),
    }),
  ),
});

/** The arguments of a call as the model wrote them. Gemini never sends these, but records them before it asks. */
export async function recordedArguments(
  toolCallId: string,
  host: Pick<SessionHost, 'home' | 'readFile'>,
): Promise<JsonObject | undefined> {
  try {
    const tail = await host.readFile(await newestHistory(host.home), TAIL_BYTES);
    const line = tail?.text
      .split('\n')
      .findLast((each) => each.includes(`"id":${JSON.stringify(toolCallId)}`));
    const calls = Reply.parse(JSON.parse(line ?? '')).toolCalls.filter(({ id }) => id === toolCallId);
    return calls.length === 1 ? calls[0]?.args : undefined;
  } catch {
    // Without a record, the call is judged on what Gemini sent.
    return undefined;
  }
}

async function newestHistory(home: string): Promise<string> {
  let newest = { path: '', time: 0 };
  for await (const name of glob('.gemini/tmp/*/chats/*.jsonl', { cwd: home })) {
    const path = join(home, name);
    const info = await stat(path);
    if (info.isFile() && info.mtimeMs > newest.time) newest = { path, time: info.mtimeMs };
  }
  return newest.path;
}
