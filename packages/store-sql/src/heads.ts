import type { Execution } from '@harness-runtime/protocol';
import { toExecution } from './execution-rows.ts';
import type { SharedTransaction } from './sharing.ts';
import { eventKey, unescaped } from './tables.ts';

/** Another node may end an execution, and then nothing here would ever drop its head. */
const FORGET_EVERY_MS = 30_000;

export interface Head {
  tenant: string;
  position: number;
  execution: Execution;
}

/** Live executions, by id, as the last append left them, which spares each append a read. */
export class Heads extends Map<string, Head> {
  #forgottenAt = performance.now();

  /** Catches up with what other nodes have appended to these locked executions. The ids are as stored. */
  async refresh(shared: SharedTransaction, storedIds: string[]): Promise<void> {
    if (performance.now() - this.#forgottenAt > FORGET_EVERY_MS) {
      this.clear();
      this.#forgottenAt = performance.now();
    }
    const logs = [...new Set(storedIds)].map((storedId) => {
      const head = this.get(unescaped(storedId));
      return { storedId, key: head && eventKey(head.position, head.execution.lastSequence) };
    });
    const keys = logs.flatMap(({ key }) => key ?? []);
    const current = keys.length > 0 ? await shared.lastEventKeys(keys) : undefined;
    const stale = logs.flatMap(({ storedId, key }) => (key && current?.has(key) ? [] : storedId));
    if (stale.length === 0) return;
    for (const storedId of stale) this.delete(unescaped(storedId));
    for (const row of await shared.executions(stale)) {
      const { position } = row;
      this.set(unescaped(row.id), { tenant: unescaped(row.tenant), position, execution: toExecution(row) });
    }
  }
}
