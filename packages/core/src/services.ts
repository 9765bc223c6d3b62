import type { Caller } from './caller.ts';
import type { Admission, Files, Profiles, Quotas, StorageLimit } from './deployment.ts';
import type { Gateway } from './gateway.ts';
import type { Host } from './host.ts';
import type { RuntimeLimits } from './limits.ts';
import type { LogReader } from './log-reader.ts';
import type { Logger } from './logger.ts';
import type { Observer } from './observer.ts';
import type { Pace } from './pace.ts';
import type { ProviderReadiness } from './provider-readiness.ts';
import type { ProviderRegistry } from './provider-registry.ts';
import type { SessionPool } from './session-pool.ts';
import type { Store } from './store/store.ts';

/** What the parts of one runtime share. */
export interface Services {
  store: Store;
  /** The same store, whose observers are told who causes each append. */
  storeFor(caller: Caller): Store;
  observers: readonly Observer[];
  pace: Pace;
  host: Host;
  files: Files | undefined;
  profiles: Profiles | undefined;
  gateway: Gateway | undefined;
  quotas: Quotas | undefined;
  storage: StorageLimit | undefined;
  admission: Admission | undefined;
  limits: RuntimeLimits;
  logger: Logger;
  providers: ProviderRegistry;
  readiness: ProviderReadiness;
  sessions: SessionPool;
  reader: LogReader;
  /** Aborts when the runtime stops waiting for its turns to end. */
  interrupted: AbortSignal;
}
