import type { ProtocolError } from '@harness-runtime/protocol';
import type { Launch } from '../launch.ts';
import type { Bounds } from './bounds.ts';
import { processesIn } from './cgroup-state.ts';
import { type Cgroups, joinFileOf } from './cgroups.ts';
import type { DiskBudget } from './disk-budget.ts';
import type { Cgroup } from './hierarchies.ts';
import { Monitor } from './monitor.ts';
import type { Limits } from './settings.ts';

/**
 * Takes the limit on a file's size, which may be empty, and joins each group that is named before `--`. When the whole
 * machine is out of memory, an agent goes before the server.
 */
const ENTER = `echo 500 2>/dev/null >/proc/self/oom_score_adj
[ -z "$1" ] || ulimit -f "$1" || exit 125
shift
while [ "$1" != -- ]; do echo 0 >"$1" || exit 125; shift; done
shift; exec "$@"`;
const ULIMIT_BLOCK_BYTES = 512;

interface SessionLimitsOptions {
  tenant: string;
  limits: Limits;
  bounds: Bounds;
  cgroups: Cgroups | undefined;
  sharesProcessors: boolean;
  disk: DiskBudget | undefined;
}

/** Holds one session to its limits. It costs nothing until it is prepared or starts a process. */
export class SessionLimits {
  readonly bounds: Bounds;
  readonly #options: SessionLimitsOptions;
  readonly #passed = new AbortController();
  #starting: Promise<void> | undefined;
  #monitor: Monitor | undefined;
  #groups: Promise<Cgroup[]> | undefined;
  #group: Cgroup | undefined;
  #closing: Promise<void> | undefined;

  constructor(options: SessionLimitsOptions) {
    this.bounds = options.bounds;
    this.#options = options;
  }

  /** Aborts with the error of the first limit that is passed. */
  get passed(): AbortSignal {
    return this.#passed.signal;
  }

  /** Makes the session's groups ahead of `wrap`. */
  prepare(): void {
    if (!this.#closing) this.#makeGroups().catch(() => {});
  }

  /** The launch joins the session's groups, and only then becomes the sandbox. */
  async wrap<Wrapped extends Launch>(launch: Wrapped): Promise<Wrapped> {
    this.#starting ??= this.#start();
    await this.#starting;
    this.passed.throwIfAborted();
    const joinFiles = (await this.#makeGroups()).map(joinFileOf);
    const { fileBytes } = this.bounds;
    const blocks = fileBytes ? String(Math.floor(fileBytes / ULIMIT_BLOCK_BYTES)) : '';
    const args = ['-c', ENTER, 'sh', blocks, ...joinFiles, '--', launch.program, ...launch.args];
    return { ...launch, program: '/bin/sh', args };
  }

  watch(pid: number, exited: Promise<unknown>): void {
    this.#monitor?.add(pid, exited);
  }

  /** The session's processes, where it has a cgroup. */
  pids(): number[] | undefined {
    return this.#group && processesIn(this.#group);
  }

  async check(): Promise<void> {
    await this.#monitor?.check();
  }

  /** Call it once no process is left. Repeatable. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  #makeGroups(): Promise<Cgroup[]> {
    const { tenant, limits, cgroups } = this.#options;
    this.#groups ??= cgroups?.create(tenant, limits) ?? Promise.resolve([]);
    return this.#groups;
  }

  async #start(): Promise<void> {
    const { limits, sharesProcessors, disk } = this.#options;
    const groups = await this.#makeGroups();
    this.#group = groups[0];
    const onPassed = (error: ProtocolError): void => this.#passed.abort(error);
    this.#monitor = new Monitor({ limits, groups, sharesProcessors, disk, onPassed });
    await this.#monitor.open();
  }

  async #close(): Promise<void> {
    this.#monitor?.stop();
    const groups = (await this.#groups?.catch(() => undefined)) ?? [];
    await Promise.all([this.#options.disk?.close(), this.#options.cgroups?.remove(groups)]);
  }
}
