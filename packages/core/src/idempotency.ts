import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { digest } from './canonical-json.ts';
import { costOf, MAX_SHORT_STEP_MS } from './fair-share/cost.ts';
import { writeJson } from './fair-share/json-steps.ts';
import type { TenantShare } from './fair-share/loop-share.ts';
import type { IdempotencyKey } from './store/store.ts';

export async function keyOf<Request extends { idempotencyKey?: string | undefined }>(
  { idempotencyKey, ...request }: Request,
  share: TenantShare,
): Promise<IdempotencyKey | undefined> {
  if (idempotencyKey === undefined) return undefined;
  // Checking and copying a large request has just taken a long step.
  if (costOf(request, MAX_SHORT_STEP_MS) > MAX_SHORT_STEP_MS) await nextTurn();
  const hash = createHash('sha256');
  await writeJson(request, share, (text) => hash.update(text), { isCanonical: true });
  return { key: digest(idempotencyKey), fingerprint: hash.digest('base64url') };
}
