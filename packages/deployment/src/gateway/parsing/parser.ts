import { costOfText, MAX_SHORT_STEP_MS } from '@harness-runtime/server/internal';
import { startThread, ThreadPool } from '@harness-runtime/util/internal';
import { prepareCall, type RawCall, takeBody } from './prepare-call.ts';
import { type RawFrames, readFrames } from './read-frames.ts';

const threads = new ThreadPool<RawCall | RawFrames, unknown>(() =>
  startThread('parsing-thread', import.meta.url, { maxYoungGenerationSizeMb: 8 }),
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
