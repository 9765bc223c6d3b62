import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { discardUnreadBodies, limitPipelining } from '@harness-runtime/server/internal';
import { FORMATS } from './formats/index.ts';
import { keysIn, Refusal, routeOf } from './model-request.ts';
import { type GatewaySession, refuse } from './session.ts';

/** Listens on a free loopback port, and hands each request to the session of the token that it carries. */
export async function listen(
  sessions: ReadonlyMap<string, GatewaySession>,
): Promise<{ origin: string; close(): Promise<void> }> {
  // With a limit on idle connections, a harness could send a call just as its connection is closed.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const [session] = keysIn(request).flatMap((key) => sessions.get(key) ?? []);
    if (session) return session.serve(request, response);
    const route = routeOf(request);
    const format = Object.values(FORMATS).find(
      ({ billable, free }) => billable.test(route) || free.test(route),
    );
    const message =
      'The model gateway does not know this token. A token works only while its execution is running.';
    refuse(response, format ?? FORMATS.anthropic, new Refusal(401, message));
  });
  discardUnreadBodies(limitPipelining(server));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
