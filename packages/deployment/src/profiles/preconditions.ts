import { ProtocolError } from '@harness-runtime/protocol';
import type { Profile } from '@harness-runtime/protocol/deployment';
import { etagOf } from '@harness-runtime/protocol/internal';

/** Throws PRECONDITION_FAILED unless the profile is as the writer expects. Call it in the write's own transaction. */
export function assertExpected(headers: Headers, id: string, current: Profile | undefined): void {
  // A proxy that compresses a reply marks its tag as weak.
  const isNamedIn = (list: string): boolean =>
    current !== undefined &&
    list.split(',').some((tag) => ['*', etagOf(current)].includes(tag.trim().replace(/^W\//, '')));
  const [wanted, unwanted] = [headers.get('if-match'), headers.get('if-none-match')];
  if (wanted !== null && !isNamedIn(wanted)) throw changedSinceRead(id, current);
  if (unwanted !== null && isNamedIn(unwanted)) {
    const message = `There is a profile ${id} already. Choose another id, or edit that one.`;
    throw new ProtocolError('PRECONDITION_FAILED', message);
  }
}

export function changedSinceRead(id: string, current: Profile | undefined): ProtocolError {
  return new ProtocolError(
    'PRECONDITION_FAILED',
    current
      ? `The profile ${id} was changed after you opened it. Open it again, and make your change there.`
      : `The profile ${id} has been deleted, or was never saved.`,
  );
}
