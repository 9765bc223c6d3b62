import { settledWithin } from '@harness-runtime/util/internal';
import { shuttingDown } from './errors.ts';
import { LogReader } from './log/log-reader.ts';
import { LocalDispatcher } from './memory/local-dispatcher.ts';
import { createMemoryStore } from './memory/memory-store.ts';
import type { Caller } from './ports/caller.ts';
import { DEFAULT_TENANT } from './ports/caller.ts';
import type { Admission, Files, Profiles, Quotas, StorageLimit } from './ports/deployment.ts';
import type { Dispatcher, RuntimeStatus } from './ports/dispatcher.ts';
import type { Environments } from './ports/environments.ts';
import type { Gateway } from './ports/gateway.ts';
import type { Host } from './ports/host.ts';
import { ERRORS_TO_CONSOLE, type Logger } from './ports/logger.ts';
import { NO_HOST } from './ports/no-host.ts';
import { type Observer, observed } from './ports/observer.ts';
import { type Pace, UNPACED } from './ports/pace.ts';
import type { Provider } from './ports/provider.ts';
import type { Store } from './ports/store.ts';
import { ProviderReadiness } from './providers/readiness.ts';
import { ProviderRegistry } from './providers/registry.ts';
import { type ConversationEraser, createConversationEraser } from './requests/erase-conversations.ts';
import { type RuntimeLimits, resolveLimits } from './requests/limits.ts';
import { startFinishingRemovals } from './requests/remove-bytes.ts';
import { startRetention } from './requests/retention.ts';
import { createTenantRuntime, type TenantRuntime } from './requests/tenant-runtime.ts';
import { SessionPool } from './run/session-pool.ts';
import type { Services } from './services.ts';

/** A write waits as long as a shared database is away. By this time its lease has lapsed, and other nodes take over. */
const SHARED_CLOSE_MS = 20_000;

export interface RuntimeOptions {
  providers: readonly Provider[];
  /** In memory by default. The runtime closes it. */
  store?: Store | undefined;
  /** For a store that nodes share: `api` runs no harness, and leaves the work to the others. `all` by default. */
  role?: 'all' | 'api' | undefined;
  /** Needed by providers that start processes. */
  host?: Host | undefined;
  limits?: Partial<RuntimeLimits> | undefined;
  /** Deletes a conversation, with its files, once it has been idle this long. Off by default. */
  retentionMs?: number | undefined;
  /** By default, errors go to the console and nothing else is logged. */
  logger?: Logger | undefined;
  /** @internal This and the seven below come from the deployment layer. Without them, what needs them is refused. */
  files?: Files | undefined;
  /** @internal */
  profiles?: Profiles | undefined;
  /** @internal */
  environments?: Environments | undefined;
  /** @internal */
  gateway?: Gateway | undefined;
  /** @internal */
  quotas?: Quotas | undefined;
  /** @internal */
  storage?: StorageLimit | undefined;
  /** @internal */
  admission?: Admission | undefined;
  /** @internal */
  observers?: readonly Observer[] | undefined;
}

interface TenantOptions extends Partial<Omit<Caller, 'tenant'>> {
  /** @internal */
  pace?: Pace;
}

/** Its own methods act for the tenant `default`, as an admin. */
export interface Runtime extends TenantRuntime {
  readonly logger: Logger;
  forTenant(tenant: string, options?: TenantOptions): TenantRuntime;
  /** @internal */
  readonly eraser: ConversationEraser;
  /** How busy it is now, over all tenants. */
  status(): RuntimeStatus;
  /**
   * Takes no more work, gives running turns `drainMs` (none by default) to finish, and stops the rest. On a
   * persistent store, the next runtime gets the queue, the pending actions, and the turns that `config.recovery` lets go
   * on. All else ends as INTERRUPTED. Then it ends every harness process and closes the store. A second call may
   * shorten the wait.
   */
  close(options?: { drainMs?: number }): Promise<void>;
}

/**
 * @example
 * const runtime = createRuntime({ providers: [mock()] });
 * const { id: conversationId } = await runtime.createConversation();
 * const { id } = await runtime.startExecution({ conversationId, providerId: 'mock', input: 'hello' });
 * for await (const event of runtime.streamEvents(id)) console.log(event.type);
 */
export function createRuntime(options: RuntimeOptions): Runtime {
  const {
    store = createMemoryStore(),
    host = NO_HOST,
    logger = ERRORS_TO_CONSOLE,
    files,
    profiles,
    gateway,
    quotas,
    role = 'all',
  } = options;
  if (role !== 'all' && !store.cluster)
    throw new TypeError(`The role ${role} needs a store that nodes share, such as PostgreSQL.`);
  const observers = options.observers ?? [];
  const limits = resolveLimits(options.limits);
  const { retentionMs } = options;
  if (retentionMs !== undefined && !(retentionMs >= 1))
    throw new TypeError('retentionMs must be at least 1.');
  const interruption = new AbortController();
  const drain = new AbortController();
  const providers = new ProviderRegistry(options.providers, {
    host,
    persistent: store.persistent,
    hasFiles: files !== undefined,
  });
  const services: Services = {
    store: observed(store, observers, logger),
    storeFor: (caller) => observed(store, observers, logger, caller),
    observers,
    pace: UNPACED,
    host,
    files,
    profiles,
    gateway,
    quotas,
    environments: options.environments,
    storage: options.storage,
    admission: options.admission,
    limits,
    logger,
    providers,
    readiness: new ProviderReadiness(host, gateway),
    sessions: new SessionPool({ host, limits, logger }),
    reader: new LogReader(store),
    draining: drain.signal,
    interrupted: interruption.signal,
  };
  const dispatcher: Dispatcher =
    store.cluster?.createDispatcher(services, role === 'all') ?? new LocalDispatcher(services);
  const stopRetention = retentionMs === undefined ? undefined : startRetention(services, retentionMs);
  const stopRemovals = startFinishingRemovals(services);
  const forTenant = (
    tenant: string,
    { admin = false, id, pace = UNPACED }: TenantOptions = {},
  ): TenantRuntime => createTenantRuntime({ ...services, pace }, dispatcher, { tenant, admin, id });
  let closing: Promise<void> | undefined;

  async function release(): Promise<void> {
    const idle = Promise.all([
      dispatcher.idle().then(() => dispatcher.close?.()),
      stopRetention?.(),
      stopRemovals(),
    ]);
    await (store.cluster ? settledWithin(idle, SHARED_CLOSE_MS) : idle);
    await services.sessions.closeAll();
    services.reader.close(shuttingDown());
    await store.close();
  }

  return {
    ...forTenant(DEFAULT_TENANT, { admin: true }),
    logger,
    forTenant,
    eraser: createConversationEraser(services, dispatcher.recovered),
    status() {
      const { isReady, ...load } = dispatcher.status();
      const phase = drain.signal.aborted ? 'stopping' : isReady ? 'ready' : 'starting';
      return { phase, ...load, sessions: services.sessions.size };
    },
    async close({ drainMs = 0 } = {}) {
      drain.abort();
      if (drainMs > 0) await settledWithin(dispatcher.idle(), drainMs);
      interruption.abort();
      closing ??= release();
      return closing;
    },
  };
}
