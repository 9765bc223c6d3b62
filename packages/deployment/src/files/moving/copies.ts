import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Files } from '@harness-runtime/core/internal';
import { createKeyedLock } from '@harness-runtime/host/internal';
import { namesIn } from '../../disk.ts';
import { COPY_MARK, Copy, type SaveOptions, type Shared } from './copy.ts';
import { PARTS, type Part } from './parts.ts';

const UNUSED_MS = 60 * 60 * 1000;
const MAX_UNUSED_COPIES = 1000;
const SWEEP_MS = 60 * 1000;
const CLOCK_SKEW_MS = 60 * 1000;
const FORGET_REMOVALS_MS = 60 * 60 * 1000;

interface Disk {
  dataDir: string;
  directoryOf(conversationId: string): string;
  remove(conversationId: string): Promise<void>;
}

/** The conversations on this node's disk, as a cache of what is saved. */
export interface Copies extends NonNullable<Files['moving']> {
  /** Without `letHarnessGo`, the harness that is warm here stays for as long as no file is replaced. */
  checkOut(id: string, letHarnessGo?: () => Promise<void>): Promise<() => void>;
  save(id: string, options: SaveOptions): Promise<void>;
  /** Runs `work` on the files of a run on this node, or else with these parts as they were last saved. */
  read<Result>(id: string, parts: readonly Part[], work: () => Promise<Result>): Promise<Result>;
  /** Saves what `fill` puts in the directory of a new conversation. */
  create<Result>(id: string, fill: () => Promise<Result>): Promise<Result>;
  remove(id: string): Promise<void>;
  /** Resolves once this disk has no copy of a conversation that any node has removed. */
  dropRemoved(): Promise<void>;
  close(): Promise<void>;
}

export function openCopies(shared: Shared, disk: Disk): Copies {
  const { saves, logger } = shared;
  const copies = new Map<string, Copy>();
  const inTurn = createKeyedLock();
  const chores = new Set<Promise<void>>();
  let caughtUpAt = Date.now();
  let isClosed = false;

  function use(id: string): Copy {
    const copy = copies.get(id) ?? new Copy(id, disk.directoryOf(id), shared);
    copies.set(id, copy);
    copy.usedAt = Date.now();
    return copy;
  }

  function drop(id: string, isWanted: (copy: Copy | undefined) => boolean = () => false): Promise<void> {
    return inTurn(id, async () => {
      if (isWanted(copies.get(id))) return;
      await copies.get(id)?.letHarnessGo?.();
      copies.delete(id);
      await disk.remove(id);
    });
  }

  function inBackground(work: () => Promise<void>): void {
    if (isClosed) return;
    const chore = work()
      .catch((err) => logger?.error({ err }, 'could not clear away the files of conversations'))
      .finally(() => chores.delete(chore));
    chores.add(chore);
  }

  async function dropUnused(): Promise<void> {
    const unheld = [...copies].filter(([, copy]) => copy.holders === 0);
    const latestFirst = unheld
      .map(([id, { usedAt }]) => ({ id, usedAt }))
      .sort((a, b) => b.usedAt - a.usedAt);
    for (const [index, { id, usedAt }] of latestFirst.entries()) {
      if (isClosed || (index < MAX_UNUSED_COPIES && Date.now() - usedAt < UNUSED_MS)) continue;
      await drop(id, (copy) => !copy || copy.holders > 0 || copy.usedAt !== usedAt);
    }
  }

  async function dropRemoved(): Promise<void> {
    const now = Date.now();
    for await (const id of saves.removedSince(caughtUpAt - CLOCK_SKEW_MS)) if (copies.has(id)) await drop(id);
    caughtUpAt = now;
  }

  /** Nothing says how far the process before this one came with them. */
  async function dropLeftovers(): Promise<void> {
    for (const id of await namesIn(join(disk.dataDir, 'conversations'))) {
      if (!isClosed && existsSync(join(disk.directoryOf(id), COPY_MARK))) await drop(id, Boolean);
    }
  }

  inBackground(dropLeftovers);
  const unwatch = saves.watchRemovals((changed) =>
    inBackground(changed ? () => drop(changed.id) : dropRemoved),
  );
  const timers = [
    setInterval(() => inBackground(dropUnused), SWEEP_MS).unref(),
    setInterval(() => inBackground(saves.forgetOldRemovals), FORGET_REMOVALS_MS).unref(),
  ];

  return {
    checkOut: (id, letHarnessGo) =>
      inTurn(id, async () => {
        const copy = use(id);
        copy.letHarnessGo = letHarnessGo ?? copy.letHarnessGo;
        await copy.refresh(PARTS);
        // A refresh forgets the harness that it has let go, and the run may start another.
        copy.letHarnessGo = letHarnessGo ?? copy.letHarnessGo;
        copy.distrust();
        copy.holders++;
        let isHeld = true;
        return () => {
          if (isHeld) copy.holders--;
          isHeld = false;
          copy.usedAt = Date.now();
        };
      }),
    save: (id, options) =>
      inTurn(id, async () => {
        const copy = copies.get(id);
        if (copy?.holders) return copy.save(options);
        if (!(await saves.isRemoved(id))) throw new Error(`The conversation ${id} is not checked out.`);
        await disk.remove(id);
      }),
    read(id, parts, work) {
      // Not in turn, so that a reader and a run never wait for each other.
      if (copies.get(id)?.holders) return work();
      return inTurn(id, async () => {
        const copy = use(id);
        if (copy.holders === 0) await copy.refresh(parts);
        return work();
      });
    },
    create: (id, fill) =>
      inTurn(id, async () => {
        const copy = use(id);
        await copy.mark();
        const result = await fill();
        await copy.save({ isLast: true });
        return result;
      }),
    async remove(id) {
      await drop(id);
      await saves.remove(id);
    },
    async dropRemoved() {
      await dropRemoved();
      await Promise.all(chores);
    },
    async close() {
      isClosed = true;
      unwatch();
      for (const timer of timers) clearInterval(timer);
      await Promise.all(chores);
    },
  };
}
