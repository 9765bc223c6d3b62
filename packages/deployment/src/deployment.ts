import { createRuntime, type Runtime, type Store } from '@harness-runtime/core';
import { DEPLOYMENT_ROUTES, type SignInLink } from '@harness-runtime/protocol/deployment';
import type { Authenticate, RouteHandler } from '@harness-runtime/server';
import { LoopShare, metered, sharesOf } from '@harness-runtime/server/internal';
import { override } from '@harness-runtime/util/internal';
import { createAccess } from './access/access.ts';
import { createAdmission } from './access/admission.ts';
import { onlyDeclared } from './declared-store.ts';
import { announceKeys } from './encryption/key-holders.ts';
import { openEnvironments } from './environments/environments.ts';
import { openErasures } from './erasure/erasures.ts';
import { gatedFiles, gatedStorage } from './erasure/gated-work.ts';
import { openFiles } from './files/files.ts';
import { createGateway } from './gateway/gateway.ts';
import { createLedger } from './ledger/ledger.ts';
import { connectionHandlers } from './operations/connections.ts';
import { createOperations } from './operations/operations.ts';
import type { DeploymentOptions } from './options.ts';
import type { ProfileLibrary } from './profiles/library.ts';
import { createProfiles } from './profiles/profiles.ts';
import { sealSecrets } from './sealed-store.ts';
import { guardHandler, guardLibrary } from './storage/guard.ts';
import { createTenantLimit } from './storage/limit.ts';
import { reportStorage } from './storage/report.ts';
import { forgetShare } from './uhp-shares.ts';
import { createWebhooks } from './webhooks/webhooks.ts';

export interface Deployment {
  /** Closing it closes the whole deployment, but for the host. */
  runtime: Runtime;
  authenticate: Authenticate;
  handlers: RouteHandler[];
  /** The store as the deployment uses it, with secrets encrypted. Pass it to `createUhp`. It takes no collection of your own. */
  store: Store;
  /** Pass it to `createUhp`. Its methods are internal. */
  profiles: ProfileLibrary;
  /** A link that signs a browser in to the console as the operator. */
  createOperatorLink(): Promise<SignInLink>;
}

interface Running {
  close(): Promise<void>;
}

/**
 * A runtime with tenants, files, profiles, the model gateway, the ledger and webhooks, and the routes that serve them.
 *
 * @example
 * const { runtime, ...served } = await createDeployment({ providers, host, store, dataDir, adminKey, encryptionKey });
 * await listen(createApp(runtime, served), { port: 4310 });
 */
export async function createDeployment(options: DeploymentOptions): Promise<Deployment> {
  const running: Running[] = [];
  try {
    return await assemble(options, running);
  } catch (error) {
    // Or the gateway's listener would keep the process alive after a refused option.
    await Promise.allSettled(running.map((part) => part.close()));
    throw error;
  }
}

/** Adds each part that has to be closed to `running`, as soon as it has started. */
async function assemble(options: DeploymentOptions, running: Running[]): Promise<Deployment> {
  const { providers, host, limits, retentionMs, logger, role, prices, tracer } = options;
  const shares = new LoopShare();
  const declared = onlyDeclared(
    await sealSecrets(options.store, options.encryptionKey, { ...options, shares }),
  );
  const store = metered(declared, shares);
  if (options.files && options.blobs) throw new TypeError('Give either files or blobs, not both.');
  const node = store.cluster && (await announceKeys({ ...options, store: declared }));
  if (node) running.push(node);
  const access = await createAccess({ ...options, store });
  running.push(access);
  const limit = createTenantLimit({ store, dataDir: options.dataDir, settingsOf: access.settingsOf });
  const files = options.files
    ? {
        files: options.files,
        handlers: [],
        observer: undefined,
        forSetup: undefined,
        erasable: {},
        close: async () => {},
      }
    : await openFiles({ ...options, store: declared, limit });
  running.push(files);
  const environments = await openEnvironments({ ...options, store, limit, files: files.forSetup });
  running.push(environments);
  const profiles = createProfiles({
    ...options,
    store,
    environments: environments.environments,
    checkConfig: (...given) => runtime.checkConfig(...given),
  });
  const operations = createOperations({
    store,
    tracer,
    status: () => runtime.status(),
    isDiskFull: limit.isDiskFull,
    speaksForAll: () => webhooks.isSending(),
  });
  const ledger = createLedger({
    store,
    logger,
    prices,
    budgetOf: async (tenant) => (await access.readSettings(tenant)).budget,
  });
  running.push(await ledger.startBilling());
  const gateway = await createGateway({
    ...options,
    store,
    shares,
    ledger: ledger.ledger,
    onCall: operations.onModelCall,
  });
  running.push(gateway);
  const webhooks = createWebhooks({
    ...options.webhooks,
    store,
    logger,
    onAttempt: operations.onWebhookAttempt,
  });
  running.push(webhooks);
  const { gate } = access;
  const erasables = [files, environments, ledger, webhooks].map(({ erasable }) => erasable);
  const erasures = await openErasures({ store, logger, nodeId: node?.id, gate, parts: erasables });
  running.push(erasures);

  /** The runtime closes its store last of all, when no turn needs the gateway any more. */
  async function close(): Promise<void> {
    await Promise.all(running.map((part) => part.close()));
    operations.close();
    await store.close();
  }

  const runtime: Runtime = createRuntime({
    providers,
    host:
      host &&
      override(host, { enter: (scope) => host.enter({ ...scope, pace: shares.of(scope.tenant ?? '') }) }),
    limits,
    retentionMs,
    logger,
    role,
    store: override(store, { close }),
    files: gatedFiles(files.files, gate),
    profiles: profiles.profiles,
    environments: environments.environments,
    gateway: gateway.gateway,
    quotas: access.quotas,
    storage: gatedStorage(limit, gate),
    admission: createAdmission(options, gateway.gateway),
    observers: [
      webhooks.observer,
      operations.observer,
      { conversationRemoved: (id) => forgetShare(store, id) },
      ...(files.observer ? [files.observer] : []),
    ],
  });
  sharesOf(runtime, shares);
  erasures.start(runtime.eraser);
  const parts = [files, environments, profiles, access, gateway, ledger, webhooks, operations, erasures];
  const handlers: RouteHandler[] = [
    ...parts.flatMap((part) => part.handlers).map((handler) => guardHandler(handler, limit)),
    ...connectionHandlers(host, store.cluster !== undefined),
    { route: DEPLOYMENT_ROUTES.getStorage, handle: (call) => reportStorage(store, limit, call) },
  ];
  const { authenticate, createOperatorLink } = access;
  return {
    runtime,
    authenticate,
    createOperatorLink,
    handlers,
    store,
    profiles: guardLibrary(profiles.library, limit),
  };
}
