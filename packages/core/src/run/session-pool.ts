import type { EventData, Execution } from '@harness-runtime/protocol';
import { messageOf } from '../errors.ts';
import type { Host, SessionHost } from '../ports/host.ts';
import type { Logger } from '../ports/logger.ts';
import type { Provider, Session, SessionContext } from '../ports/provider.ts';
import type { Store } from '../ports/store.ts';
import { hasNoAgent } from '../providers/registry.ts';
import type { Extensions } from '../requests/extensions.ts';
import type { RuntimeLimits } from '../requests/limits.ts';
import { assertServersInReach } from '../requests/mcp-reach.ts';
import { digest } from '../util/canonical-json.ts';
import { settledWithin } from '../util/waiting.ts';
import { saveBackground, stoppedNotices, takeBackground } from './background-processes.ts';
import { getResumeToken } from './resume-tokens.ts';

export interface AcquiredSession {
  session: Session;
  host: SessionHost;
  /** True when the session has run the turn before this one. */
  warm: boolean;
}

type Opening = Pick<SessionContext, 'config' | 'endpoint' | 'signal'> & {
  config: Extensions;
  /** Opens the harness without its own history. */
  withoutHistory?: boolean;
  /** Told if the session passes a limit of the host before `checkLimits` has ended the turn. */
  onLimit(error: unknown): void;
  notify(notice: EventData<'notice'>): void;
};

interface Entry {
  tenant: string;
  /** The provider, config and endpoint that it was opened with. */
  signature: string;
  host: Promise<SessionHost>;
  session: Promise<Session>;
  /** What `host` and `session` resolved to. */
  entered?: SessionHost;
  opened?: Session;
  /** Present even if the session then fails to open. */
  limits?: SessionHost['limits'];
  holdsProcess: boolean;
  /** True until a turn has taken the notices of its opening. */
  isNew: boolean;
  /** The programs that were running in the background when last looked for. */
  background: string[];
  /** Settles when the store has `background`. Never rejects. */
  saved: Promise<void>;
  /** Present while a turn would fail for a limit. */
  onLimit?: Opening['onLimit'] | undefined;
  /** Present between turns. */
  idleTimer?: NodeJS.Timeout | undefined;
}

interface SessionPoolOptions {
  host: Host;
  store: Store;
  limits: RuntimeLimits;
  logger: Logger;
}

/** At most one session for each conversation, kept warm between its turns. */
export class SessionPool {
  readonly #open = new Map<string, Entry>();
  /** Conversations whose process is warm and has no turn, least recently used first. */
  readonly #idle = new Set<string>();
  readonly #closing = new Map<string, Promise<void>>();
  readonly #holds = new Set<{ conversationId: string }>();
  readonly #options: SessionPoolOptions;

  constructor(options: SessionPoolOptions) {
    this.#options = options;
  }

  get size(): number {
    return this.#open.size;
  }

  async acquire(
    tenant: string,
    execution: Execution,
    provider: Provider,
    { config, endpoint, signal, withoutHistory, onLimit, notify }: Opening,
  ): Promise<AcquiredSession> {
    const { conversationId, providerId } = execution;
    const signature = digest([providerId, config, endpoint ?? null]);

    // What a background process did before this turn is no fault of the turn's.
    if (this.#open.get(conversationId)?.background.length) {
      await this.checkLimits(conversationId);
      signal.throwIfAborted();
    }
    const current = this.#open.get(conversationId);
    if (current) current.onLimit = onLimit;
    clearTimeout(current?.idleTimer);
    if (current) current.idleTimer = undefined;
    this.#idle.delete(conversationId);
    if (current) this.#forgetEnded(conversationId, current);
    if (current?.signature === signature && ((await current.session).isAlive?.() ?? true)) {
      return { session: await current.session, host: await current.host, warm: true };
    }

    await this.close(conversationId);
    await provider.settings?.provePolicy?.({ host: this.#options.host, notify });
    const resumeToken = withoutHistory
      ? undefined
      : await getResumeToken(this.#options.store, { tenant, conversationId, providerId });
    signal.throwIfAborted();
    const gatewayUrl = endpoint?.baseUrl ?? provider.settings?.modelUrl;
    const host = this.#options.host.enter({
      conversationId,
      providerId,
      tenant,
      gatewayUrl,
      hasNoAgent: hasNoAgent(provider),
    });
    const session = host.then(async (entered) => {
      entry.limits = entered.limits;
      const { passed } = entered.limits ?? {};
      passed?.addEventListener('abort', () => this.#onPassed(conversationId, entry, passed.reason));
      const { additions, ...own } = config;
      await assertServersInReach(entered, config);
      for (const [path, files] of Object.entries(additions?.folders ?? {}))
        await entered.writeFolder(path, files);
      return provider.open({ conversationId, config: own, endpoint, host: entered, resumeToken, signal });
    });
    const holdsProcess = provider.manifest.topologies.includes('subprocess');
    const fresh = { isNew: true, background: [], saved: Promise.resolve() };
    const entry: Entry = { tenant, signature, host, session, holdsProcess, onLimit, ...fresh };
    this.#open.set(conversationId, entry);
    entry.opened = await session;
    entry.entered = await host;
    return { session: entry.opened, host: entry.entered, warm: false };
  }

  /** For the first turn of a session: what ended with the session before it, and what the host has to say. */
  async takeNotices(conversationId: string): Promise<EventData<'notice'>[]> {
    const entry = this.#open.get(conversationId);
    if (!entry?.isNew) return [];
    entry.isNew = false;
    const stopped = await takeBackground(this.#options.store, entry.tenant, conversationId);
    return [...stoppedNotices(stopped), ...(entry.entered?.notices ?? [])];
  }

  /** Tells the turn of any limit of the host that the session has passed. The next turn hears of a later one. */
  async checkLimits(conversationId: string): Promise<void> {
    const entry = this.#open.get(conversationId);
    if (!entry) return;
    const onLimit = entry.onLimit;
    await entry.limits?.check();
    if (entry.onLimit === onLimit) entry.onLimit = undefined;
  }

  /** Records what runs in the background now, so that a notice can name it once the session has closed. */
  noteBackground(conversationId: string): void {
    const entry = this.#open.get(conversationId);
    if (entry) this.#setBackground(conversationId, entry, entry.entered?.backgroundPrograms?.() ?? []);
  }

  /**
   * Closes the session in the middle of a turn, which then tells of the background processes instead of the next.
   * Before a turn `hasWorked`, any new process is one that the harness runs as it starts.
   */
  async interrupt(conversationId: string, hasWorked = false): Promise<EventData<'notice'>[]> {
    const entry = this.#open.get(conversationId);
    const running = (hasWorked && entry?.entered?.backgroundPrograms?.()) || [];
    const stopped = [...new Set([...(entry?.background ?? []), ...running])];
    if (entry) this.#setBackground(conversationId, entry, []);
    await this.close(conversationId);
    return [...stoppedNotices({ names: stopped }), ...((await entry?.entered?.endTurn?.()) ?? [])];
  }

  /** The turn is over, and the session may serve the next. */
  release(conversationId: string): void {
    const entry = this.#open.get(conversationId);
    if (!entry) return;
    this.noteBackground(conversationId);
    const { idleSessionMs, maxIdleSessions } = this.#options.limits;
    entry.idleTimer = setTimeout(() => {
      if ([...this.#holds].every((hold) => hold.conversationId !== conversationId))
        void this.close(conversationId);
    }, idleSessionMs).unref();
    if (entry.holdsProcess) this.#idle.add(conversationId);
    const [oldest] = this.#idle;
    if (oldest && this.#idle.size > maxIdleSessions) void this.close(oldest);
  }

  /** Keeps the conversation's sessions from `idleSessionMs`, which starts anew when the result is called. */
  hold(conversationId: string): () => void {
    const hold = { conversationId };
    this.#holds.add(hold);
    return () => {
      if (this.#holds.delete(hold)) this.#open.get(conversationId)?.idleTimer?.refresh();
    };
  }

  /** Resolves once no process of the conversation is left. Never rejects. */
  async close(conversationId: string): Promise<void> {
    const entry = this.#open.get(conversationId);
    if (entry) {
      if (entry.idleTimer) this.#forgetEnded(conversationId, entry);
      this.#open.delete(conversationId);
      this.#idle.delete(conversationId);
      clearTimeout(entry.idleTimer);
      const closing = this.#tearDown(conversationId, entry).finally(() =>
        this.#closing.delete(conversationId),
      );
      this.#closing.set(conversationId, closing);
    }
    await this.#closing.get(conversationId);
  }

  /** Leaves alone a session that has a turn. */
  async closeIfIdle(conversationId: string): Promise<void> {
    const entry = this.#open.get(conversationId);
    if (!entry || entry.idleTimer) await this.close(conversationId);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.keys(), ...this.#closing.keys()].map((id) => this.close(id)));
  }

  #onPassed(conversationId: string, entry: Entry, error: unknown): void {
    if (this.#open.get(conversationId) !== entry) return;
    if (entry.onLimit) {
      entry.onLimit(error);
      return;
    }
    this.#setBackground(conversationId, entry, entry.background, messageOf(error));
    void this.close(conversationId);
  }

  /** What has ended by itself is no loss. What has ended with the harness is one. */
  #forgetEnded(conversationId: string, entry: Entry): void {
    if (entry.background.length === 0 || entry.opened?.isAlive?.() === false) return;
    if (entry.limits?.passed.aborted) return;
    const running = entry.entered?.backgroundPrograms?.() ?? [];
    this.#setBackground(
      conversationId,
      entry,
      entry.background.filter((name) => running.includes(name)),
    );
  }

  #setBackground(conversationId: string, entry: Entry, names: string[], cause?: string): void {
    if (!cause && names.join() === entry.background.join()) return;
    const { store, logger } = this.#options;
    entry.background = names;
    entry.saved = entry.saved
      .then(() => saveBackground(store, entry.tenant, conversationId, { names, cause }))
      .catch((err) => logger.error({ err, conversationId }, 'could not record the background processes'));
  }

  async #tearDown(conversationId: string, entry: Entry): Promise<void> {
    const { limits, logger } = this.#options;
    await settledWithin(
      Promise.allSettled([entry.session.then((session) => session.close?.()), entry.saved]),
      limits.stopGraceMs,
    );
    const host = await entry.host.catch(() => undefined);
    await host?.close().catch((err) => logger.error({ err, conversationId }, 'could not end every process'));
  }
}
