import { ProtocolError } from '@harness-runtime/protocol';
import { Dispatcher } from './dispatcher.ts';
import type { Host } from './host.ts';
import { type RuntimeLimits, resolveLimits } from './limits.ts';
import { LogReader } from './log-reader.ts';
import { ERRORS_TO_CONSOLE, type Logger } from './logger.ts';
import { NO_HOST } from './no-host.ts';
import type { Provider } from './provider.ts';
import { ProviderRegistry } from './provider-registry.ts';
import type { Services } from './services.ts';
import { SessionPool } from './session-pool.ts';
import { createMemoryStore } from './store/memory-store.ts';
import type { Store } from './store/store.ts';
import { createTenantRuntime, type TenantRuntime } from './tenant-runtime.ts';

export interface RuntimeOptions {
  providers: readonly Provider[];
  /** In memory by default. The runtime closes it. */
  store?: Store | undefined;
  /** Needed by providers that start processes. */
  host?: Host | undefined;
  limits?: Partial<RuntimeLimits> | undefined;
  /** By default, errors go to the console and nothing else is logged. */
  logger?: Logger | undefined;
}

/** Its own methods act for the tenant `default`. */
export interface Runtime extends TenantRuntime {
  readonly logger: Logger;
  forTenant(tenant: string): TenantRuntime;
  /** Ends running executions as INTERRUPTED, ends every harness process and closes the store. Repeatable. */
  close(): Promise<void>;
}

/**
 * @example
 * const runtime = createRuntime({ providers: [mock()] });
 * const { id: conversationId } = await runtime.createConversation();
 * const { id } = await runtime.startExecution({ conversationId, providerId: 'mock', input: 'hello' });
 * for await (const event of runtime.streamEvents(id)) console.log(event.type);
 */
export function createRuntime(options: RuntimeOptions): Runtime {
  const { store = createMemoryStore(), host = NO_HOST, logger = ERRORS_TO_CONSOLE } = options;
  const limits = resolveLimits(options.limits);
  const interruption = new AbortController();
  const services: Services = {
    store,
    host,
    limits,
    logger,
    providers: new ProviderRegistry(options.providers, host),
    sessions: new SessionPool({ store, host, limits, logger }),
    reader: new LogReader(store),
    interrupted: interruption.signal,
  };
  const dispatcher = new Dispatcher(services);
  let closing: Promise<void> | undefined;

  const shuttingDown = (): ProtocolError =>
    new ProtocolError('STORE_UNAVAILABLE', 'The runtime is shutting down. Try again once it is back.');
  const forTenant = (tenant: string): TenantRuntime =>
    createTenantRuntime(services, dispatcher, tenant, () => {
      if (closing) throw shuttingDown();
    });

  async function shutDown(): Promise<void> {
    const ended = dispatcher.stop();
    interruption.abort();
    await ended;
    await services.sessions.closeAll();
    services.reader.close(shuttingDown());
    await store.close();
  }

  return {
    ...forTenant('default'),
    logger,
    forTenant,
    close() {
      closing ??= shutDown();
      return closing;
    },
  };
}
