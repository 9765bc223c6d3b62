import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';

/** Lets pages of exactly these origins call the server. Throws for an entry that no browser would send. */
export function allowOrigins(origins: readonly string[], furtherHeaders: string[]): MiddlewareHandler {
  for (const origin of origins) assertOrigin(origin);
  return cors({
    origin: [...origins],
    allowMethods: ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
    exposeHeaders: [
      'harness-base-commit',
      'etag',
      'retry-after',
      'x-request-id',
      'content-disposition',
      'content-range',
      ...furtherHeaders,
    ],
    maxAge: 600,
  });
}

function assertOrigin(given: string): void {
  const url = URL.parse(given);
  const meant = url && /^https?:$/.test(url.protocol) && !url.host.includes('*') ? url.origin : undefined;
  if (meant === given) return;
  const advice = meant
    ? `Write it as ${meant}`
    : 'Give a scheme and a host with no wildcard, such as https://app.example.com';
  throw new TypeError(`${JSON.stringify(given)} is not an origin that CORS can allow. ${advice}.`);
}
