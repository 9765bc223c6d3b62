import { createHash, timingSafeEqual } from 'node:crypto';
import type { Caller } from '@harness-runtime/core';
import { ProtocolError, type Route } from '@harness-runtime/protocol';
import type { Call } from './handlers.ts';

/**
 * Gives the caller, or just the tenant of one who is no admin. It throws a `ProtocolError` to refuse it. It is asked
 * before the body is read, and not for a public route.
 */
export type Authenticate = (
  request: Request,
  route: Route,
) => string | Admission | Promise<string | Admission>;

/** A caller, with the conditions of a credential that is narrower than a tenant or may stop being valid. */
export interface Admission extends Caller {
  /** Sees the call once its body is read. Gives the call to answer, perhaps narrowed, or throws to refuse it. */
  review?: ((call: Call) => Call | Promise<Call>) | undefined;
  /** Calls `end` when the credential stops being valid, which ends an event stream. Gives a way to stop watching. */
  onLapse?: ((end: () => void) => () => void) | undefined;
  /** @internal Runs the route's handler, and so knows when that is over. */
  around?: ((call: Call, handle: (call: Call) => Promise<unknown>) => Promise<unknown>) | undefined;
}

const OPERATOR: Caller = { tenant: 'default', admin: true };

/** Admits requests that carry `Authorization: Bearer <key>`. */
export function requireKey(key: string): Authenticate {
  if (key === '') throw new TypeError('The key is empty.');
  const expected = sha256(key);
  return (request) => {
    const given = /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
    if (given === undefined)
      throw new ProtocolError('UNAUTHENTICATED', 'Send the header "Authorization: Bearer <key>".');
    if (!timingSafeEqual(sha256(given), expected))
      throw new ProtocolError('UNAUTHENTICATED', 'The key is not valid.');
    return OPERATOR;
  };
}

/**
 * Asks for no key, and so is only for a server that listens on loopback. It checks Host and Origin, so that a web
 * page cannot drive the server from the user's browser, directly or by rebinding its DNS name. Pages of
 * `corsOrigins` are let in, as the admin.
 */
export function loopbackOnly({
  corsOrigins = [],
}: {
  corsOrigins?: readonly string[] | undefined;
} = {}): Authenticate {
  return (request) => {
    const url = new URL(request.url);
    if (!isLoopbackHost(url.hostname)) {
      throw new ProtocolError(
        'FORBIDDEN',
        'This server has no authentication, so it answers only as localhost.',
      );
    }
    const origin = request.headers.get('origin');
    if (origin !== null && origin !== url.origin && !corsOrigins.includes(origin)) {
      throw new ProtocolError(
        'FORBIDDEN',
        'This server has no authentication, so it refuses pages of other origins.',
      );
    }
    return OPERATOR;
  };
}

export function isLoopbackHost(hostname: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

function sha256(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
