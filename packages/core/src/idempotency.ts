import { digest } from './canonical-json.ts';
import type { Pace } from './pace.ts';
import type { IdempotencyKey } from './store/store.ts';

export async function keyOf<Request extends { idempotencyKey?: string | undefined }>(
  { idempotencyKey, ...request }: Request,
  pace: Pace,
): Promise<IdempotencyKey | undefined> {
  if (idempotencyKey === undefined) return undefined;
  return { key: digest(idempotencyKey), fingerprint: await pace.digest(request) };
}
