import { setTimeout as sleep } from 'node:timers/promises';
import type { Probe } from '@harness-runtime/core';
import type pg from 'pg';
import { escaped, unescaped } from '../../../tables.ts';
import type { Advert } from './work-queue.ts';

/** A worker that has been away for less than this is expected back, so its work is queued and not refused. */
export const RECENT = `alive_until > now() - interval '10 minutes'`;
const ALIVE_FOR = `interval '10 seconds'`;
const EVICTION_POLL_MS = 25;

/** These hold only what running nodes say of themselves, so they are no part of the stored format. */
const TABLES = `
  create table if not exists nodes (
    id text primary key, alive_until timestamptz not null, free_slots integer not null,
    providers text[] not null, probes text not null);
  create table if not exists placements (
    conversation_id text not null, node text not null, evicted boolean not null, primary key (conversation_id, node));
  create index if not exists placements_to_evict on placements (node) where evicted;
  with gone as (delete from nodes where not ${RECENT} returning id)
  delete from placements where node in (select id from gone)`;

/** The workers, and which of them may still have a harness of which conversation. */
export class Nodes {
  readonly #pool: pg.Pool;
  readonly #id: string;

  static async open(pool: pg.Pool, id: string): Promise<Nodes> {
    await pool.query(TABLES);
    return new Nodes(pool, id);
  }

  private constructor(pool: pg.Pool, id: string) {
    this.#pool = pool;
    this.#id = id;
  }

  async advertise({ freeSlots, providers, probes }: Advert): Promise<void> {
    await this.#pool.query(
      `insert into nodes values ($1, now() + ${ALIVE_FOR}, $2, $3, $4) on conflict (id) do update
       set alive_until = excluded.alive_until, free_slots = $2, providers = $3, probes = $4`,
      [this.#id, Math.min(freeSlots, 2 ** 31 - 1), providers, JSON.stringify(probes)],
    );
  }

  async leave(): Promise<void> {
    await this.#pool.query('update nodes set alive_until = now() where id = $1', [this.#id]);
  }

  async probesOf(providerId: string): Promise<Probe[]> {
    const { rows } = await this.#pool.query<{ probes: string }>(
      `select probes from nodes where id <> $1 and ${RECENT} group by probes order by max(alive_until) desc`,
      [this.#id],
    );
    return rows.flatMap(
      ({ probes }) => new Map<string, Probe>(Object.entries(JSON.parse(probes))).get(providerId) ?? [],
    );
  }

  /** Notes that the conversation runs here from now on. `isWarm` if it did before, and `hasMoved` if it did elsewhere. */
  async place(
    client: pg.ClientBase,
    conversationId: string,
  ): Promise<{ isWarm: boolean; hasMoved: boolean }> {
    const { rows } = await client.query<{ node: string }>(
      `with placed as (
         insert into placements values ($1, $2, false) on conflict (conversation_id, node) do update set evicted = false
       ), others as (update placements set evicted = true where conversation_id = $1 and node <> $2)
       select node from placements where conversation_id = $1 and not evicted`,
      [conversationId, this.#id],
    );
    return {
      isWarm: rows.some(({ node }) => node === this.#id),
      hasMoved: rows.some(({ node }) => node !== this.#id),
    };
  }

  async evict(conversationId: string, wake: () => void): Promise<void> {
    const values = [escaped(conversationId)];
    const marked = await this.#pool.query(
      'update placements set evicted = true where conversation_id = $1',
      values,
    );
    if (marked.rowCount === 0) return;
    wake();
    const unanswered = `select from placements join nodes on nodes.id = node
                        where conversation_id = $1 and evicted and alive_until > now()`;
    while ((await this.#pool.query(unanswered, values)).rowCount) await sleep(EVICTION_POLL_MS);
  }

  async answerEvictions(close: (conversationId: string) => Promise<void>): Promise<void> {
    const { rows } = await this.#pool.query<{ conversation_id: string }>(
      'select conversation_id from placements where node = $1 and evicted',
      [this.#id],
    );
    const ids = rows.map((row) => row.conversation_id);
    if (ids.length === 0) return;
    await Promise.all(ids.map((id) => close(unescaped(id))));
    await this.#pool.query(
      'delete from placements where node = $1 and evicted and conversation_id = any($2)',
      [this.#id, ids],
    );
  }
}
