import { ProtocolError } from '@harness-runtime/protocol';

/** Browsers keep one set of cookies for all ports of a host, so each server needs a name of its own. */
function nameOf(request: Request): string {
  return `harness_sign_in_${new URL(request.url).port}`;
}

/** Several, since a page on another port can set one of the same name. */
export function cookiesOf(request: Request): string[] {
  const start = `${nameOf(request)}=`;
  return (request.headers.get('cookie') ?? '')
    .split(/; */)
    .filter((cookie) => cookie.startsWith(start))
    .map((cookie) => cookie.slice(start.length))
    .slice(-8);
}

export function setCookie(request: Request, value: string, seconds: number): string {
  const { url, headers } = request;
  const isTls = [url, headers.get('origin'), headers.get('x-forwarded-proto')].some((hint) =>
    hint?.startsWith('https'),
  );
  return `${nameOf(request)}=${value}; Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Strict${isTls ? '; Secure' : ''}`;
}

/** SameSite counts every port of the host as the same site. Browsers send Sec-Fetch-Site only to HTTPS and loopback. */
export function assertOwnPage({ url, headers }: Request): void {
  const site = headers.get('sec-fetch-site');
  const origin = headers.get('origin');
  const isOwn = site
    ? site === 'same-origin'
    : origin === null || URL.parse(origin)?.host === new URL(url).host;
  if (!isOwn)
    throw new ProtocolError(
      'FORBIDDEN',
      "A sign-in serves only the console's own page. Use a key or a browser token.",
    );
}
