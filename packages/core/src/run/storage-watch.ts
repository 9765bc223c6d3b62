import type { EventDraft } from '@harness-runtime/protocol';
import { hasCode } from '@harness-runtime/util/internal';
import { limitExceeded } from '../errors.ts';
import { ROW_BYTES } from '../ports/storage.ts';
import type { Services } from '../services.ts';

const CHECK_EVERY_BYTES = 2 ** 18;
/** `maxOutputLength` counts text. Escapes, ids and tiny events can make a log far larger than its text. */
const MAX_BYTES_PER_CHARACTER = 3;
const SMALL_LOG_BYTES = 2 ** 20;

/** Holds a growing log to its tenant's storage, and to a size in bytes where the tenant has no limit. */
export class StorageWatch {
  readonly #services: Services;
  readonly #tenant: string;
  #bytes = 0;
  #checkedAt = 0;

  constructor(services: Services, tenant: string) {
    this.#services = services;
    this.#tenant = tenant;
  }

  /** Rejects only with LIMIT_EXCEEDED. A store that is down is the business of the next write. */
  async check(): Promise<void> {
    await this.#services.storage?.confirm(this.#tenant).catch((error) => {
      if (hasCode(error, 'LIMIT_EXCEEDED')) throw error;
    });
  }

  /** Rejects as `check` does. */
  async noteAppended(drafts: readonly EventDraft[]): Promise<void> {
    for (const { data } of drafts) this.#bytes += Buffer.byteLength(JSON.stringify(data)) + ROW_BYTES;
    if (this.#bytes - this.#checkedAt < CHECK_EVERY_BYTES) return;
    this.#checkedAt = this.#bytes;
    const { maxOutputLength } = this.#services.limits;
    if (this.#bytes > SMALL_LOG_BYTES + MAX_BYTES_PER_CHARACTER * maxOutputLength)
      throw limitExceeded('maxOutputLength', maxOutputLength, 'Its events take too much room.');
    await this.check();
  }
}
