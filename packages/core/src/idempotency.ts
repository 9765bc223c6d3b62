import { digest } from './canonical-json.ts';
import type { IdempotencyKey } from './store/store.ts';

export function keyOf<Request extends { idempotencyKey?: string | undefined }>({
  idempotencyKey,
  ...request
}: Request): IdempotencyKey | undefined {
  return idempotencyKey === undefined
    ? undefined
    : { key: digest(idempotencyKey), fingerprint: digest(request) };
}
