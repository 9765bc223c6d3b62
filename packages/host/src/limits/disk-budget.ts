import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readText } from '../look-ups.ts';
import { SETUP_TMP_FOLDER, TOOLS_FOLDER } from '../setup/tools.ts';
import { type Measure, MIN_ENTRY_BYTES } from './count-entries.ts';
import { type MeasureJob, measure } from './measure.ts';
import type { DiskTools } from './measure-disk.ts';
import type { Sample } from './sample.ts';

export interface DiskPaths {
  tenant: string;
  dataDir: string;
  /** The conversation's own directory. */
  directory: string;
  /** Folders that were there before the conversation, in which only growth counts. */
  inPlace: string[];
}

/** What outlasts a session. If it is lost, the conversation starts afresh from what it has. */
interface DiskRecord {
  /** What others have put in place, and when the last session ended. */
  inPlace?: { bytes: number; until?: number | undefined } | undefined;
  /** Present while the conversation is over its limit: what it may have, and how often that was raised. */
  over?: { ceiling: number; raises: number } | undefined;
}

/** `exhausted` means that the conversation has had its chances to get back under the limit. */
export type DiskVerdict = 'within' | 'passed' | 'exhausted';

export const MAX_RAISES = 3;

/** Those that an agent can write. The server keeps snapshots and uploads beside them. */
const OWN_FOLDERS = ['workspace', 'home', 'tmp', TOOLS_FOLDER, SETUP_TMP_FOLDER];
const RECORD_FILE = 'disk-use.json';
const MB = 2 ** 20;
/** Room for a harness's own history, while its agent deletes files. */
const MAX_SLACK_BYTES = 64 * MB;
/** Others may free as much as an agent writes, so one that works is also taken to write this fast. */
const ASSUMED_BYTES_PER_MS = 0.2 * MB;
/** With less room than this, every turn ends with a walk. */
const NEAR_BYTES = 1024 * MB;
/** The growth of a file system at which even an idle conversation is suspected. */
const NOTABLE_BYTES = 256 * MB;
const REST_PER_WALK = 4;

/** One session's account of the disk. It walks the folders only when the limit could have been passed. */
export class DiskBudget {
  readonly #limit: number;
  readonly #paths: DiskPaths;
  readonly #tools: DiskTools;
  /** A file's time has fractions of a millisecond. */
  readonly #began = Date.now() + 1;
  #isClosed = false;
  #record: DiskRecord = {};
  #stored = '{}';
  #saved: Promise<void> = Promise.resolve();
  #last: { bytes: number; at: number; tookMs: number } | undefined;
  #hiddenBytes = 0;
  #fileSystems: Sample['fileSystems'] = [];
  /** Since the last walk began: how much the file systems have grown, and whether a process has worked. */
  #growth = 0;
  #hasWorked = false;

  constructor(limitMb: number, paths: DiskPaths, tools: DiskTools) {
    this.#limit = limitMb * MB;
    this.#paths = paths;
    this.#tools = tools;
  }

  get folders(): string[] {
    return [this.#paths.directory, ...this.#paths.inPlace];
  }

  /** Only a conversation that was left over its limit waits for a walk before it starts. */
  async open(): Promise<DiskVerdict> {
    try {
      this.#record = { ...JSON.parse(await readText(join(this.#paths.directory, RECORD_FILE))) };
      this.#stored = JSON.stringify(this.#record);
    } catch {
      // There is none yet, or a full disk cut it short.
    }
    return this.#record.over ? this.measure() : 'within';
  }

  note({ hiddenBytes, fileSystems }: Sample): void {
    const growths = fileSystems.map(({ bytes, files }, at) => {
      const before = this.#fileSystems[at] ?? { bytes, files };
      return Math.max(0, bytes - before.bytes) + Math.max(0, files - before.files) * MIN_ENTRY_BYTES;
    });
    this.#growth += growths.reduce((total, each) => total + each, 0);
    this.#fileSystems = fileSystems;
    this.#hiddenBytes = hiddenBytes ?? this.#hiddenBytes;
    this.#hasWorked ||= hiddenBytes !== undefined;
  }

  isDue(): boolean {
    if (!this.#last) return true;
    const room = this.#room();
    if (this.#growth > Math.max(room, NOTABLE_BYTES)) return true;
    const elapsed = performance.now() - this.#last.at;
    const couldHavePassed = Math.max(this.#growth, elapsed * ASSUMED_BYTES_PER_MS) > room;
    return this.#hasWorked && couldHavePassed && elapsed >= REST_PER_WALK * this.#last.tookMs;
  }

  /** Whether the end of a turn should wait for a walk. Most need not, so no tenant's large folders hold them up. */
  isInDoubt(): boolean {
    return this.#room() < NEAR_BYTES + this.#growth;
  }

  async measure(): Promise<DiskVerdict> {
    const began = performance.now();
    const hiddenBytes = this.#hiddenBytes;
    const isFirst = !this.#last;
    const growth = this.#growth;
    this.#hasWorked = false;
    const folders = OWN_FOLDERS.map((name) => join(this.#paths.directory, name));
    const own = await this.#walk({ folders, times: [this.#began], byBirth: false });
    const added = await this.#addedInPlace(isFirst);
    if (this.#isClosed) return 'within';
    const bytes = own.bytes + added.now;
    this.#growth -= growth;
    this.#last = { bytes, at: performance.now(), tookMs: performance.now() - began };
    const verdict = this.#judge(bytes + hiddenBytes, isFirst ? (own.olderBytes[0] ?? 0) + added.atStart : 0);
    this.#save();
    return verdict;
  }

  /** Call it once no process is left. */
  async close(): Promise<void> {
    if (this.#last && this.#record.inPlace) this.#record.inPlace.until ??= Date.now() + 1;
    if (this.#last) this.#save();
    this.#isClosed = true;
    await this.#saved;
  }

  /** A session that begins over the limit may keep what it finds, so that its agent can delete some. */
  #judge(bytes: number, atStart: number): DiskVerdict {
    if (bytes <= this.#limit) {
      this.#record.over = undefined;
      return 'within';
    }
    this.#record.over ??= { ceiling: this.#limit, raises: 0 };
    const { over } = this.#record;
    if (atStart > this.#ceiling()) {
      if (over.raises >= MAX_RAISES) return 'exhausted';
      over.ceiling = atStart + Math.min(MAX_SLACK_BYTES, this.#limit / 2);
      over.raises++;
    }
    return bytes > this.#ceiling() ? 'passed' : 'within';
  }

  /** What appeared in place while the conversation had no session is somebody else's. */
  async #addedInPlace(isFirst: boolean): Promise<{ now: number; atStart: number }> {
    const { inPlace: folders, dataDir } = this.#paths;
    if (folders.length === 0) return { now: 0, atStart: 0 };
    const known = this.#record.inPlace ?? { bytes: 0, until: 0 };
    const times = isFirst ? [this.#began, known.until ?? this.#began] : [];
    const { bytes, olderBytes } = await this.#walk({ folders, except: dataDir, times, byBirth: isFirst });
    const [atStart = 0, atLastEnd = 0] = olderBytes;
    const others = isFirst ? Math.min(atStart, known.bytes + atStart - atLastEnd) : known.bytes;
    if (isFirst) this.#record.inPlace = { bytes: others };
    return { now: Math.max(0, bytes - others), atStart: atStart - others };
  }

  #walk(what: Pick<MeasureJob, 'folders' | 'except' | 'times' | 'byBirth'>): Promise<Measure> {
    return measure({
      ...this.#tools,
      ...what,
      tenant: this.#paths.tenant,
      shouldStop: () => this.#isClosed,
    });
  }

  #room(): number {
    return this.#ceiling() - (this.#last?.bytes ?? 0) - this.#hiddenBytes;
  }

  #ceiling(): number {
    return Math.max(this.#limit, this.#record.over?.ceiling ?? 0);
  }

  #save(): void {
    const text = JSON.stringify(this.#record);
    if (text === this.#stored || this.#isClosed) return;
    this.#stored = text;
    const path = join(this.#paths.directory, RECORD_FILE);
    this.#saved = this.#saved.then(() => writeFile(path, text, { mode: 0o600 })).catch(() => {});
  }
}
