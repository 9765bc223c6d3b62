import type { LogReader } from './log/log-reader.ts';
import type { Caller } from './ports/caller.ts';
import type { Admission, Files, Profiles, Quotas, StorageLimit } from './ports/deployment.ts';
import type { Environments } from './ports/environments.ts';
import type { Gateway } from './ports/gateway.ts';
import type { Host } from './ports/host.ts';
import type { Logger } from './ports/logger.ts';
import type { Observer } from './ports/observer.ts';
import type { Pace } from './ports/pace.ts';
import type { Store } from './ports/store.ts';
import type { ProviderReadiness } from './providers/readiness.ts';
import type { ProviderRegistry } from './providers/registry.ts';
import type { RuntimeLimits } from './requests/limits.ts';
import type { SessionPool } from './run/session-pool.ts';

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
  environments: Environments | undefined;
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
  /** Aborts when the runtime begins to close. A turn under way may then finish, and no other begins. */
  draining: AbortSignal;
  /** Aborts when the runtime stops waiting for its turns to end. */
  interrupted: AbortSignal;
}
