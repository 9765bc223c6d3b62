import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '@harness-runtime/core';
import { Subscriptions } from '@harness-runtime/util/internal';
import type pg from 'pg';
import { reasonOf } from './failures.ts';
import { cut, type Server } from './server.ts';

/** How often the connection is asked for a sign of life, and how long it has to give one. */
const PING_MS = 5000;
const RECONNECT_MS = 250;

/** LISTEN and NOTIFY, as wake-ups that may be missed. */
export interface Notifications {
  /** The listener is called with nothing after the connection was lost, since anything may have happened meanwhile. */
  listen(channel: string, listener: (payload?: string) => void): () => void;
}

/** Keeps one connection listening, to every channel that was ever asked for. */
export class Listener implements Notifications {
  readonly #server: Server;
  readonly #logger: Logger | undefined;
  readonly #subscriptions = new Subscriptions<string | undefined>();
  readonly #channels = new Set<string>();
  readonly #closed = new AbortController();
  #client: pg.Client | undefined;

  constructor(server: Server, logger: Logger | undefined) {
    this.#server = server;
    this.#logger = logger;
  }

  listen(channel: string, listener: (payload?: string) => void): () => void {
    if (!this.#channels.has(channel)) {
      this.#channels.add(channel);
      const client = this.#client;
      client?.query(`listen ${client.escapeIdentifier(channel)}`).then(
        () => this.#subscriptions.announce(channel, undefined),
        () => cut(client),
      );
    }
    return this.#subscriptions.add(channel, (payload) => {
      try {
        listener(payload);
      } catch (error) {
        this.#logger?.error({ channel, reason: reasonOf(error) }, 'A notification could not be handled');
      }
    });
  }

  /** Resolves once it hears the channels asked for so far. */
  async start(): Promise<void> {
    const client = await this.#server.connect({ query_timeout: PING_MS, pipeline: true } as pg.ClientConfig);
    const ended = new Promise((resolve) => client.once('end', resolve));
    client.on('error', () => cut(client));
    client.on('notification', ({ channel, payload }) => this.#subscriptions.announce(channel, payload ?? ''));
    this.#client = client;
    try {
      this.#closed.signal.throwIfAborted();
      await client.query(
        [...this.#channels].map((name) => `listen ${client.escapeIdentifier(name)}`).join(';'),
      );
    } catch (error) {
      this.#client = undefined;
      cut(client);
      throw error;
    }
    const ping = setInterval(() => client.query('select').catch(() => cut(client)), PING_MS).unref();
    void ended.then(() => {
      clearInterval(ping);
      this.#client = undefined;
      return this.#reconnect();
    });
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#client?.end();
  }

  async #reconnect(): Promise<void> {
    const { signal } = this.#closed;
    if (signal.aborted) return;
    this.#logger?.error(
      { database: this.#server.name },
      'The connection to PostgreSQL was lost; reconnecting',
    );
    while (!signal.aborted) {
      try {
        await this.start();
      } catch {
        await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
        continue;
      }
      this.#logger?.info({ database: this.#server.name }, 'The connection to PostgreSQL is back');
      return this.#subscriptions.announceToAll(undefined);
    }
  }
}
