import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger, Store } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';

/** Longer than a missed notification delays a node. */
const SILENCE_MS = 15_000;
const HEARTBEAT_MS = 2000;
const POLL_MS = 100;

export type Round = NonNullable<DocumentOf<typeof COLLECTIONS.erasing>['round']>;

interface RoundsOptions {
  store: Store;
  logger: Logger | undefined;
  /** Under which this node has announced itself to the others. Absent on a single machine. */
  nodeId: string | undefined;
  /** This node's part of a step. */
  perform(tenant: string, step: Round['step']): Promise<void>;
}

/** Has every node perform a step of an erasure, since only a node knows what it has in memory and on its disk. */
export interface Rounds {
  /** Resolves once each node has done so, or has been silent for so long that it is taken for dead. */
  ask(tenant: string, step: Round['step'], signal: AbortSignal): Promise<void>;
  /** Call it with each state of a tenant's erasure that this node reads. */
  answer(tenant: string, round: Round | undefined): void;
  close(): void;
}

export function joinRounds({ store, logger, nodeId, perform }: RoundsOptions): Rounds {
  if (nodeId === undefined) return { ask: perform, answer() {}, close() {} };
  const nodes = recordsOf(store, COLLECTIONS.keyHolders);
  const erasing = recordsOf(store, COLLECTIONS.erasing);
  /** By tenant, the round that this node is answering or has answered. */
  const current = new Map<string, string>();
  const report = (err: unknown): void => logger?.error({ err }, 'could not do its part of an erasure');
  let isClosed = false;

  const reply = async (tenant: string, { id, step }: Round): Promise<void> => {
    const say = (answer: number | 'done'): Promise<unknown> =>
      erasing.update(tenant, (saved) =>
        saved?.round?.id === id && saved.round.answers[nodeId] !== 'done'
          ? { ...saved, round: { ...saved.round, answers: { ...saved.round.answers, [nodeId]: answer } } }
          : saved,
      );
    let beats = 0;
    const heartbeat = setInterval(() => isClosed || void say(++beats).catch(report), HEARTBEAT_MS).unref();
    while (!isClosed && current.get(tenant) === id) {
      try {
        await perform(tenant, step);
        await say('done');
        break;
      } catch (error) {
        if (!isClosed) report(error);
        await sleep(HEARTBEAT_MS, undefined, { ref: false });
      }
    }
    clearInterval(heartbeat);
  };

  return {
    async ask(tenant, step, signal) {
      const round = { id: randomUUID(), step, answers: {} };
      await erasing.update(tenant, (saved) => saved && { ...saved, round });
      const lastHeard = new Map<string, { answer: unknown; at: number }>();
      for (;;) {
        const now = performance.now();
        const { answers = {} } = (await erasing.get(tenant))?.round ?? {};
        let isAnyLeft = false;
        for await (const { id } of nodes.all()) {
          const [answer, heard] = [answers[id], lastHeard.get(id)];
          if (answer === 'done') continue;
          isAnyLeft = true;
          if (!heard || heard.answer !== answer) lastHeard.set(id, { answer, at: now });
          // One that was only frozen announces itself again.
          else if (now - heard.at > SILENCE_MS) await nodes.remove(id);
        }
        if (!isAnyLeft) return;
        await sleep(POLL_MS, undefined, { signal });
      }
    },
    answer(tenant, round) {
      if (!round) return void current.delete(tenant);
      if (current.get(tenant) === round.id) return;
      current.set(tenant, round.id);
      void reply(tenant, round);
    },
    close() {
      isClosed = true;
    },
  };
}
