import { ProtocolError } from '@harness-runtime/protocol';
import pg from 'pg';
import type { Sharing } from '../sharing.ts';

/** A deadlock, or a failure to serialise. */
const RACE = /^40/;
/** Lost or refused connections, a shutdown, a standby, and time limits. */
const OUTAGE = /^(08|28|3D|57|58|25006|25P03|53300|55)/;
/** No disk or memory is left, which may be so for one write and not for another. */
const EXHAUSTED = /^53/;

/** The SQLSTATE, if the server itself gave the error. */
export function stateOf(error: unknown): string | undefined {
  return error instanceof pg.DatabaseError ? error.code : undefined;
}

/** All that may be shown of a driver's error, which can hold its client and so the URL. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as { message?: string; code?: string };
  return message || code || 'no reason was given';
}

class Unavailable extends ProtocolError {
  readonly state: string | undefined;

  constructor(error: unknown) {
    super(
      'STORE_UNAVAILABLE',
      `The database cannot be used now (${reasonOf(error)}). Check PostgreSQL, then try again.`,
    );
    this.state = stateOf(error);
  }
}

/** What a failed call to the driver means to a caller. A faulty statement stays the error that it is. */
export function failureOf(error: unknown): unknown {
  if (error instanceof ProtocolError) return error;
  const state = stateOf(error);
  const isPassing = state === undefined || [RACE, OUTAGE, EXHAUSTED].some((states) => states.test(state));
  return isPassing ? new Unavailable(error) : error;
}

export const blame: Sharing['blame'] = (error) => {
  if (!(error instanceof Unavailable)) return 'write';
  if (error.state === undefined || OUTAGE.test(error.state)) return 'outage';
  return RACE.test(error.state) ? 'race' : 'write';
};
