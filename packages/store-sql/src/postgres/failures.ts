import { ProtocolError } from '@harness-runtime/protocol';
import pg from 'pg';
import type { Blame } from '../sharing.ts';

/** A deadlock, or a failure to serialise. */
const RACE = /^40/;
/** Lost or refused connections, a shutdown, a standby, and time limits. */
const OUTAGE = /^(08|28|3D|57|58|25006|25P03|53300|55)/;
/** No disk or memory is left, which may be so for one write and not for another. */
const EXHAUSTED = /^53/;
/** As for the key of an index, past some 2,700 bytes. */
const TOO_LARGE = '54000';

/** The SQLSTATE, if the server itself gave the error. */
export function stateOf(error: unknown): string | undefined {
  return error instanceof pg.DatabaseError ? error.code : undefined;
}

/** All that may be shown of a driver's error, which can hold its client and so the URL. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as { message?: string; code?: string };
  return message || code || 'no reason was given';
}

const blamed = new WeakMap<object, Blame>();

/** What a failed call to the driver means to a caller. A faulty statement stays the error that it is. */
export function failureOf(error: unknown): unknown {
  if (error instanceof ProtocolError) return error;
  const state = stateOf(error);
  if (state === TOO_LARGE) {
    return new ProtocolError(
      'VALIDATION_ERROR',
      `Invalid request: a name is too long to store (${reasonOf(error)}). Use a shorter one.`,
    );
  }
  const cause = state === undefined || OUTAGE.test(state) ? 'outage' : RACE.test(state) ? 'race' : 'write';
  if (cause === 'write' && !EXHAUSTED.test(state ?? '')) return error;
  const failure = new ProtocolError(
    'STORE_UNAVAILABLE',
    `The database cannot be used now (${reasonOf(error)}). Check PostgreSQL, then try again.`,
  );
  blamed.set(failure, cause);
  return failure;
}

export function blame(failure: unknown): Blame {
  return blamed.get(failure as object) ?? 'write';
}
