import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { ThreadPool } from '@harness-runtime/core/internal';
import { costOfText, MAX_SHORT_STEP_MS } from '@harness-runtime/server/internal';
import { prepareCall, type RawCall, takeBody } from './prepare-call.ts';
import { type RawFrames, readFrames } from './read-frames.ts';

/** It lies beside this file in the source and in the library. The command's bundle has it as an entry of its own. */
const PROGRAM = `./parsing-thread${extname(import.meta.url)}`;

const threads = new ThreadPool<RawCall | RawFrames, unknown>(
  () =>
    new Worker(new URL(PROGRAM, import.meta.url), {
      execArgv: ['--no-warnings'],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    }),
);

type Prepared = ReturnType<typeof prepareCall>;
type Read = ReturnType<typeof readFrames>;

/** Parses a tenant's calls and replies: on the event loop if that is a short step, and otherwise on a thread. */
export interface Parser {
  prepareCall(call: RawCall, values: number): Promise<Prepared>;
  readFrames(frames: RawFrames): Promise<Read>;
}

export function parserFor(tenant: string): Parser {
  return {
    prepareCall: async (call, values) =>
      costOfText(call.bytes.byteLength, values) <= MAX_SHORT_STEP_MS
        ? prepareCall(call, takeBody(call))
        : ((await threads.run(tenant, call, [call.bytes])) as Prepared),
    async readFrames(frames) {
      const { json } = frames;
      const [length, handedOver] = typeof json === 'string' ? [json.length, []] : [json.byteLength, [json]];
      if (costOfText(length) <= MAX_SHORT_STEP_MS) return readFrames(frames);
      return (await threads.run(tenant, frames, handedOver).catch(() => undefined)) as Read;
    },
  };
}
