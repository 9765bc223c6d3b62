import { ProtocolError } from '@harness-runtime/protocol';
import { etagOf } from '@harness-runtime/protocol/internal';

interface Versioned {
  createdAt: string;
  updatedAt: string;
}

type Kind = 'profile' | 'environment';

/** Throws PRECONDITION_FAILED unless the record is as the writer expects. Call it in the write's own transaction. */
export function assertExpected(
  headers: Headers,
  kind: Kind,
  id: string,
  current: Versioned | undefined,
): void {
  // A proxy that compresses a reply marks its tag as weak.
  const isNamedIn = (list: string): boolean =>
    current !== undefined &&
    list.split(',').some((tag) => ['*', etagOf(current)].includes(tag.trim().replace(/^W\//, '')));
  const [wanted, unwanted] = [headers.get('if-match'), headers.get('if-none-match')];
  if (wanted !== null && !isNamedIn(wanted)) throw changedSinceRead(kind, id, current);
  if (unwanted !== null && isNamedIn(unwanted)) {
    const message = `There is ${kind === 'profile' ? 'a' : 'an'} ${kind} ${id} already. Choose another id, or edit that one.`;
    throw new ProtocolError('PRECONDITION_FAILED', message);
  }
}

export function changedSinceRead(kind: Kind, id: string, current: Versioned | undefined): ProtocolError {
  return new ProtocolError(
    'PRECONDITION_FAILED',
    current
      ? `The ${kind} ${id} was changed after you opened it. Open it again, and make your change there.`
      : `The ${kind} ${id} has been deleted, or was never saved.`,
  );
}

/** `updatedAt` is the version too, so it grows also within a millisecond, or on a node whose clock is behind. */
export function timesAfter(before: Versioned | undefined): Versioned {
  const earliest = before ? Date.parse(before.updatedAt) + 1 : 0;
  const updatedAt = new Date(Math.max(Date.now(), earliest)).toISOString();
  return { createdAt: before?.createdAt ?? updatedAt, updatedAt };
}
