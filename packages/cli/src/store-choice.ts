import { UsageError } from './exit.ts';

export interface PostgresChoice {
  kind: 'postgres';
  url: string;
  /** Safe to print: it has no password, and no query, which may hold one. */
  shown: string;
}

export type StoreChoice = { kind: 'sqlite' | 'memory' } | PostgresChoice;

export const STORE_VARIABLE = 'HARNESS_STORE';

const POSTGRES_EXAMPLE = 'postgres://user:password@host:5432/database';

export function isPostgresUrl(text: string): boolean {
  return /^postgres(ql)?:\/\//i.test(text.trim());
}

/** No error repeats the text, as the option parser's would, since it may hold a password. */
export function parseStore(text: string): StoreChoice {
  if (text === 'sqlite' || text === 'memory') return { kind: text };
  if (isPostgresUrl(text)) return parsePostgres(text, `--store (or ${STORE_VARIABLE})`);
  throw new UsageError(
    `--store (or ${STORE_VARIABLE}) must be sqlite, memory, or a URL as in ${POSTGRES_EXAMPLE}.`,
  );
}

export function parsePostgres(text: string, source: string): PostgresChoice {
  const url = text.trim();
  const parts = isPostgresUrl(url) ? URL.parse(url) : null;
  // A bare / ? or # in a password can leave a valid URL, with the rest of the password where it would be shown.
  if (!parts || parts.hash || (parts.pathname + parts.search).includes('@')) {
    throw new UsageError(
      `${source} must be a URL as in ${POSTGRES_EXAMPLE}. In a password, write @ as %40, / as %2F, ? as %3F and # as %23.`,
    );
  }
  const { protocol, username, host, pathname } = parts;
  return { kind: 'postgres', url, shown: `${protocol}//${username && `${username}@`}${host}${pathname}` };
}
