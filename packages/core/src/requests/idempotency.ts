import { digest } from '@harness-runtime/util/internal';
import type { Pace } from '../ports/pace.ts';
import type { IdempotencyKey } from '../ports/store.ts';

export async function keyOf<Request extends { idempotencyKey?: string | undefined }>(
  { idempotencyKey, ...request }: Request,
  pace: Pace,
): Promise<IdempotencyKey | undefined> {
  if (idempotencyKey === undefined) return undefined;
  return { key: digest(idempotencyKey), fingerprint: await pace.digest(request) };
}
