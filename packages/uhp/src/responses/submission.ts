import { createHash, randomUUID } from 'node:crypto';
import { validateRequest } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';
import { type TenantShare, writeJson } from '@harness-runtime/server/internal';
import { UhpError } from '../errors.ts';
import { isReserved, type RequestRecord } from './request-record.ts';
import { CreateHeadersSchema, type CreateResponse } from './request-schemas.ts';

const READ_ALWAYS = ['input', 'metadata', 'previous_response_id', 'branch', 'stream', 'background'];
const READ_FOR_A_TASK = [...READ_ALWAYS, 'model', 'instructions', 'max_step', 'timeout_seconds'];

/** A request to `POST /v1/responses`, with what its headers add. */
export interface Submission {
  body: CreateResponse;
  harnessId: string | undefined;
  /** Every request has a key, so that the store can tell a repeat from a rival that happens to be equal. */
  record: RequestRecord & { key: string; fingerprint: string };
}

/** The response that a request is answered with. */
export interface Accepted {
  id: string;
  isRepeat: boolean;
}

export async function submissionOf(
  body: CreateResponse,
  { request: { headers }, runtime: { share } }: Call,
  isAnswer: boolean,
): Promise<Submission> {
  const given = validateRequest(CreateHeadersSchema, {
    'Idempotency-Key': headers.get('idempotency-key') ?? undefined,
    'X-Harness-Id': headers.get('x-harness-id') ?? undefined,
  });
  const harnessId = body.metadata?.harness_id || given['X-Harness-Id'] || undefined;
  // How the reply is delivered may differ in a repeat.
  const { stream: _stream, background: _background, ...content } = body;
  const ignored = ignoredFieldsOf(body, isAnswer ? READ_ALWAYS : READ_FOR_A_TASK);
  const record = {
    key: await digestOf(given['Idempotency-Key'] ?? randomUUID(), share),
    fingerprint: await digestOf([harnessId, content], share),
    ...(body.store === false && { store: false }),
    ...(ignored.length > 0 && { ignored }),
  };
  return { body, harnessId, record };
}

/** Whether an earlier request had the same key. Throws if it had, and said something else. */
export function repeats({ record }: Submission, earlier: RequestRecord): boolean {
  if (earlier.key !== record.key) return false;
  if (earlier.fingerprint === record.fingerprint) return true;
  throw keyReused();
}

export function keyReused(): UhpError {
  return new UhpError(
    'idempotency_key_reused',
    'That Idempotency-Key was used with a different request. Give each request a key of its own.',
  );
}

function ignoredFieldsOf(body: CreateResponse, read: string[]): string[] {
  const fields = Object.keys(body).filter((name) =>
    name === 'store' ? body.store === false : body[name] !== null && !read.includes(name),
  );
  const keys = Object.keys(body.metadata ?? {}).filter((key) => key !== 'harness_id' && isReserved(key));
  return [...fields, ...keys.map((key) => `metadata.${key}`)];
}

async function digestOf(value: unknown, share: TenantShare): Promise<string> {
  const hash = createHash('sha256');
  await writeJson(sorted(value), share, (text) => hash.update(text));
  return hash.digest('base64url');
}

/** Keys that are numbers still come first, as in the fingerprints that are stored. */
function sorted(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, sorted(Reflect.get(value, key))]),
  );
}
