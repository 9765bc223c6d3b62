import pg from 'pg';
import { reasonOf, stateOf } from './failures.ts';

const CONNECT_TIMEOUT_MS = 5000;
/** A node that freezes in a transaction loses its locks after this long. */
const IDLE_IN_TRANSACTION_MS = 5000;
const LOCK_TIMEOUT_MS = 15_000;
/** A connection that stays silent for this long is taken for dead. */
const QUERY_TIMEOUT_MS = 30_000;

const ADVICE: Record<string, string> = {
  '28P01': 'Check the user and the password in the URL.',
  '28000': "Check the user in the URL, and the server's pg_hba.conf.",
  '3D000': 'Create the database, or correct its name in the URL.',
  '53300': 'Raise max_connections, or run fewer nodes.',
};

/** Makes every connection to one database, so that all can be cut at once and none can crash the process. */
export class Server {
  /** For messages: it holds no password. */
  readonly name: string;
  readonly #url: string;
  readonly #clients = new Set<pg.Client>();
  readonly #Client: new (
    config?: pg.ClientConfig,
  ) => pg.Client;
  #isSevered = false;

  constructor(url: string) {
    this.name = nameOf(url);
    this.#url = url;
    const clients = this.#clients;
    const isSevered = (): boolean => this.#isSevered;
    this.#Client = class extends pg.Client {
      constructor(config?: pg.ClientConfig) {
        super({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
        clients.add(this);
        this.once('end', () => clients.delete(this));
        // Whoever is using the connection hears of the error from its query.
        this.on('error', () => {});
        if (isSevered()) process.nextTick(cut, this);
      }
    };
  }

  get isSevered(): boolean {
    return this.#isSevered;
  }

  pool(max: number, config: pg.PoolConfig & { pipeline?: boolean } = {}): pg.Pool {
    const pool = new pg.Pool({
      ...this.#config(),
      Client: this.#Client,
      max,
      query_timeout: QUERY_TIMEOUT_MS,
      lock_timeout: LOCK_TIMEOUT_MS,
      connectionTimeoutMillis: LOCK_TIMEOUT_MS,
      idleTimeoutMillis: 60_000,
      ...config,
    });
    // The pool has dropped the idle connection that failed.
    return pool.on('error', () => {});
  }

  /** One that belongs to no pool. It rejects with what to do about it. */
  async connect(config: pg.ClientConfig = {}): Promise<pg.Client> {
    let client: pg.Client | undefined;
    try {
      client = new this.#Client({ ...this.#config(), ...config });
      await client.connect();
      return client;
    } catch (error) {
      if (client) cut(client);
      if (/password must be a/.test(reasonOf(error)))
        throw new Error(`${this.name} asks for a password. Put it in the URL, or in PGPASSWORD.`);
      const advice = ADVICE[stateOf(error) ?? ''] ?? 'Check the URL, and that PostgreSQL is running.';
      throw new Error(`Cannot connect to ${this.name} (${reasonOf(error)}). ${advice}`);
    }
  }

  /** Fails whatever is under way, and every later attempt to connect. */
  sever(): void {
    this.#isSevered = true;
    for (const client of this.#clients) cut(client);
  }

  #config(): pg.ClientConfig {
    return {
      connectionString: this.#url,
      fallback_application_name: 'harness-runtime',
      idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    };
  }
}

/** Ends it without waiting for the other side. */
export function cut(client: pg.Client): void {
  client.connection.stream.destroy();
}

function nameOf(url: string): string {
  // The driver also takes a URL with a user and no host, for a socket that `?host=` names.
  const parsed = URL.parse(url) ?? URL.parse(String(url).replace('@/', '@localhost/'));
  // A later `@` means that a password was cut short, and that its rest would be shown as a host or a database.
  if (
    !parsed ||
    !/^postgres(ql)?:\/\//.test(url) ||
    `${parsed.pathname}${parsed.search}${parsed.hash}`.includes('@')
  ) {
    throw new Error(
      'The PostgreSQL URL is not valid. Write it as postgres://user:password@host:5432/database, and percent-encode any of @ / ? # % in the password.',
    );
  }
  return `postgres://${parsed.host}${parsed.pathname}`;
}
