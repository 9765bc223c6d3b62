import type { JsonObject } from '@harness-runtime/protocol';
import { z } from 'zod';
import { ResponseMetadataSchema } from './response-schemas.ts';

const RECORD_KEY = 'uhp';
const RESERVED_KEYS = new Set([RECORD_KEY, ...Object.keys(ResponseMetadataSchema.shape)]);

/**
 * What a request said that the log has no place for. It rides in the metadata of the execution or of the answer.
 * The native API can write there too, so nothing in it decides access, and one that does not fit counts as absent.
 */
const RequestRecordSchema = z
  .object({
    /** A digest of the idempotency key, or a random one. */
    key: z.string(),
    fingerprint: z.string(),
    previous: z.string(),
    isBranch: z.boolean(),
    store: z.boolean(),
    ignored: z.array(z.string()),
    voided: z.array(z.string()),
    /** For each file part of the input, in order. */
    files: z.array(z.object({ type: z.string(), filename: z.string().optional() })),
  })
  .partial();
export type RequestRecord = z.infer<typeof RequestRecordSchema>;

export function recordIn(metadata: JsonObject = {}): RequestRecord {
  return RequestRecordSchema.safeParse(metadata[RECORD_KEY]).data ?? {};
}

/** The caller's own keys stay at the top, where the native API's reports and webhooks look for them. */
export function metadataWith(record: RequestRecord, given: object | null | undefined): JsonObject {
  return { ...ownMetadataOf(given), [RECORD_KEY]: record as JsonObject };
}

export function ownMetadataOf(metadata: object | null | undefined): JsonObject {
  return Object.fromEntries(Object.entries(metadata ?? {}).filter(([key]) => !isReserved(key)));
}

export function isReserved(metadataKey: string): boolean {
  return RESERVED_KEYS.has(metadataKey);
}
