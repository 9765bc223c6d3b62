import { UhpError } from './errors.ts';

export const VERSION_HEADER = 'uhp-version';
export const DEFAULT_VERSION = '2026-10-19';
/** Oldest first. They are dates, so they compare as text. */
export const VERSIONS = ['2026-08-11', '2026-09-12', '2026-09-28', '2026-10-04', DEFAULT_VERSION];

/** The version that a reply is in, a refusal of the one that was asked for included. */
export function servedVersion({ headers }: Request): string {
  return VERSIONS.find((version) => version === headers.get(VERSION_HEADER)) ?? DEFAULT_VERSION;
}

export function negotiateVersion(request: Request): string {
  const served = servedVersion(request);
  const asked = request.headers.get(VERSION_HEADER) || served;
  if (asked === served) return served;
  throw new UhpError(
    'unsupported_protocol_version',
    `The version ${JSON.stringify(asked.slice(0, 40))} is not served. Send one of ${VERSIONS.join(', ')} as UHP-Version.`,
    { detail: { supported: VERSIONS } },
  );
}
