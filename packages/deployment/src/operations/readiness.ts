import type { RuntimeStatus, Store } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import type { ServerReadiness } from '@harness-runtime/protocol/deployment';
import { diskFull } from '@harness-runtime/util/internal';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';

const STORE_TIMEOUT_MS = 2000;

/** Anybody may ask, so the reply never quotes the store's own error. */
export async function checkReadiness(
  store: Store,
  { phase }: RuntimeStatus,
  isDiskFull: boolean,
): Promise<ServerReadiness> {
  const details = { phase };
  if (phase !== 'ready')
    throw new ProtocolError('STORE_UNAVAILABLE', `The server is ${phase}, and takes no work.`, { details });
  if (isDiskFull) {
    const { code, message, details: reason } = diskFull();
    throw new ProtocolError(code, message, { details: { ...details, ...reason } });
  }
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error('The store timed out.')), STORE_TIMEOUT_MS);
  try {
    await Promise.race([recordsOf(store, COLLECTIONS.encryption).get('check'), late.promise]);
    return { status: 'ready' };
  } catch (cause) {
    throw new ProtocolError('STORE_UNAVAILABLE', 'The store does not answer.', { details, cause });
  } finally {
    clearTimeout(timer);
  }
}
