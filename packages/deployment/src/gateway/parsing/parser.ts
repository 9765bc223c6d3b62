import { costOfText, MAX_SHORT_STEP_MS } from '@harness-runtime/server/internal';
import { startThread, ThreadPool } from '@harness-runtime/util/internal';
import type { ForeignCall, translateCall } from '../translation/translate-call.ts';
import { prepareCall, type RawCall, takeBody } from './prepare-call.ts';
import { type RawFrames, readFrames } from './read-frames.ts';
import { type RawModels, readModels } from './read-models.ts';

/** How many times as long it takes to translate a call as to parse it. */
const TRANSLATION_COST = 3;
/** The same to check a list of models, each of which may be at fault. */
const MODELS_COST = 4;

const threads = new ThreadPool<RawCall | RawFrames | RawModels, unknown>(() =>
  startThread('parsing-thread', import.meta.url, { maxYoungGenerationSizeMb: 8 }),
);

type Prepared = ReturnType<typeof prepareCall>;
type Translated = Awaited<ReturnType<typeof translateCall>>;
type Models = ReturnType<typeof readModels>;
type Read = ReturnType<typeof readFrames>;

/** Parses a tenant's calls and replies: on the event loop if that is a short step, and otherwise on a thread. */
export interface Parser {
  prepareCall(call: RawCall, values: number): Promise<Prepared>;
  translateCall(call: ForeignCall, values: number): Promise<Translated>;
  readFrames(frames: RawFrames): Promise<Read>;
  readModels(models: RawModels, values: number): Promise<Models>;
}

export function parserFor(tenant: string): Parser {
  return {
    prepareCall: async (call, values) =>
      costOfText(call.bytes.byteLength, values) <= MAX_SHORT_STEP_MS
        ? prepareCall(call, takeBody(call))
        : ((await threads.run(tenant, call, [call.bytes])) as Prepared),
    async translateCall(call, values) {
      if (TRANSLATION_COST * costOfText(call.bytes.byteLength, values) > MAX_SHORT_STEP_MS)
        return (await threads.run(tenant, call, [call.bytes])) as Translated;
      const { translateCall } = await import('../translation/translate-call.ts');
      return translateCall(call, takeBody(call));
    },
    readModels: async (models, values) =>
      MODELS_COST * costOfText(models.list.length, values) <= MAX_SHORT_STEP_MS
        ? readModels(models)
        : ((await threads.run(tenant, models, [])) as Models),
    async readFrames(frames) {
      const { json } = frames;
      const [length, handedOver] = typeof json === 'string' ? [json.length, []] : [json.byteLength, [json]];
      if (costOfText(length) <= MAX_SHORT_STEP_MS) return readFrames(frames);
      return (await threads.run(tenant, frames, handedOver).catch(() => undefined)) as Read;
    },
  };
}
