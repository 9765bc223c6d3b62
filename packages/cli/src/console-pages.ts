import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { AppOptions } from '@harness-runtime/server';
import { findConsole } from './console-build.ts';

/** No part begins with a dot, so it cannot leave the folder. */
const FILE_PATH = /^(?:\/assets)?\/\w[\w.-]*$/;

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
};

const NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'";
/** The component library writes style elements. They can load nothing from another origin. */
const CONSOLE_POLICY = `${NOTHING}; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'none'`;
/** The frame for an agent's page: its scripts run, with an origin of their own and no way to fetch from a server. */
const PREVIEW_POLICY = `${NOTHING}; sandbox allow-scripts allow-forms; script-src 'unsafe-inline' 'unsafe-eval' data: blob:; style-src 'unsafe-inline' data: blob:; img-src data: blob:; font-src data: blob:; media-src data: blob:; connect-src data: blob:; frame-ancestors 'self'`;

/** The console's files. Nothing is read or built until somebody asks for one. */
export function consolePages(): NonNullable<AppOptions['pages']> {
  let folder: Promise<string> | undefined;

  return async (request) => {
    const { pathname } = new URL(request.url);
    const path = pathname === '/' ? '/index.html' : pathname;
    const mediaType = FILE_PATH.test(path) && MEDIA_TYPES[extname(path)];
    if (!mediaType) return undefined;
    // Each load of the page looks for changed source again, after any build that is under way.
    if (!folder || path === '/index.html') folder = Promise.resolve(folder).then(findConsole, findConsole);
    const bytes = await readFile(join(await folder, path)).catch(() => undefined);
    if (!bytes) return undefined;

    const isPreview = path === '/preview.html';
    const takesGzip = /\bgzip\b/.test(request.headers.get('accept-encoding') ?? '');
    return new Response(takesGzip ? await promisify(gzip)(bytes, { level: 3 }) : bytes, {
      headers: {
        'content-type': mediaType,
        ...(takesGzip && { 'content-encoding': 'gzip' }),
        vary: 'accept-encoding',
        'cache-control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
        'content-security-policy': isPreview ? PREVIEW_POLICY : CONSOLE_POLICY,
        'x-frame-options': isPreview ? 'SAMEORIGIN' : 'DENY',
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'same-origin',
      },
    });
  };
}
