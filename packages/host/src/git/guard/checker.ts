import { join } from 'node:path';
import type { RawPath } from '../../snapshots/raw-paths.ts';
import { asideNameOf, type Entry, Folder, isSetAside } from './folder.ts';

/** An agent can make any number of repositories, and must not keep the server busy with them. */
const MAX_VISITS = 200_000;
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_TRIES = 3;

/** What is to stand in place of an entry. The entry itself means that it stays, and `undefined` that nothing does. */
export type Verdict = (entry: Entry, original?: Entry) => Promise<Entry | undefined> | Entry | undefined;

export interface CheckerOptions {
  /** The entries that are the user's own. */
  originals: Map<string, Entry>;
  /** Takes all that it finds for the user's own, and changes nothing. */
  isLearning: boolean;
  /** True in the middle of a turn. Another sweep follows, so this one gives way to git's own work. */
  isWorking: boolean;
  /** Whether the agent can decide what lies there. */
  owns(path: RawPath): boolean;
  /** Told of each thing that was set aside. */
  report(what: RawPath): void;
}

interface Circumstances {
  /** Goes before the path in the report. */
  detail?(): string;
  /** A hook may run every file of this folder that is not hidden, whatever its name. */
  isRunWhole?: boolean;
}

/** Compares entries with their originals, and carries out verdicts on them. It serves one sweep. */
export class Checker {
  /** One folder that fails must not shield the others, so its error waits here. */
  failure: unknown;
  readonly #options: CheckerOptions;
  #visits = 0;
  #bytes = 0;

  constructor(options: CheckerOptions) {
    this.#options = options;
  }

  /** Gives the entry that stands there afterwards. */
  async check(
    path: RawPath,
    name: string,
    verdict: Verdict,
    { detail, isRunWhole }: Circumstances = {},
  ): Promise<Entry | undefined> {
    const { originals, isLearning, isWorking, report } = this.#options;
    const prefix = isRunWhole ? '.' : '';
    if (isSetAside(name) && name.startsWith(prefix)) return undefined;
    let kept: Entry | undefined;
    await this.#visit(path, async (folder) => {
      // An original is found again after its folder has been moved, or made anew.
      const keys = [`${folder.identity}/${name}`, join(path, name)];
      const original = keys.map((key) => originals.get(key)).find(Boolean);
      for (let tries = 1; tries <= MAX_TRIES; tries++) {
        const entry = await this.#read(folder, name);
        kept = entry && (isLearning ? (original ?? entry) : await verdict(entry, original));
        if (!entry || isLearning || isSame(entry, kept)) break;
        await folder.unlock(0o700);
        const aside = asideNameOf(prefix + name);
        // What git has written since the reading must not be lost, but an agent that never stops must not win.
        if (folder.replace(name, aside, tries < MAX_TRIES || isWorking ? entry : undefined, kept)) {
          report(`${detail?.() ?? ''}${join(path, name)}, kept as ${aside}`);
          break;
        }
      }
      if (kept && isLearning) for (const key of keys) originals.set(key, kept);
    });
    return kept;
  }

  async list(path: RawPath): Promise<string[]> {
    let names: string[] = [];
    await this.#visit(path, async (folder) => {
      names = await folder.list();
    });
    return names;
  }

  async identityOf(path: RawPath): Promise<string> {
    let identity = '';
    await this.#visit(path, async (folder) => {
      ({ identity } = folder);
    });
    return identity;
  }

  async #read(folder: Folder, name: string): Promise<Entry | undefined> {
    const entry = await folder.read(name);
    this.#bytes += entry?.text.length ?? 0;
    return entry;
  }

  async #visit(path: RawPath, work: (folder: Folder) => Promise<void>): Promise<void> {
    if (++this.#visits > MAX_VISITS || this.#bytes > MAX_BYTES)
      throw new Error('the workspace holds too many repositories or hooks');
    if (!this.#options.owns(path)) return;
    await Folder.visit(path, work).catch((error) => {
      this.failure ??= error;
    });
  }
}

export function isSame(one: Entry, other: Entry | undefined): boolean {
  return one.kind === other?.kind && one.text === other.text && one.mode === other.mode;
}
