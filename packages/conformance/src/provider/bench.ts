import { randomUUID } from 'node:crypto';
import {
  createMemoryStore,
  createRuntime,
  type Host,
  type Provider,
  type Runtime,
  type RuntimeLimits,
} from '@harness-runtime/core';
import type { Files, Gateway } from '@harness-runtime/core/internal';
import { type Client, createClient } from '@harness-runtime/sdk';
import { createApp, listen, requireKey } from '@harness-runtime/server';
import { override } from '@harness-runtime/util/internal';
import type { CaseContext } from '../suite.ts';
import { type CutPoint, cutTurn } from './cut-turn.ts';
import type { ProviderDriver } from './driver.ts';
import { fallbackProvider } from './fallback-provider.ts';
import { movingHost } from './moving-host.ts';

export interface ProviderSuiteOptions {
  provider: Provider;
  driver: ProviderDriver;
  /** Needed by a provider that starts processes or writes files. The suite does not close it. */
  host?: Host | undefined;
  /** @internal Leads to the model that the driver scripts. Without it, the cases for a vendor's faults are skipped. */
  gateway?: Gateway | undefined;
  /** The scripted model, started with `strict`. A case then fails on any request that the vendor would refuse. */
  model?: { requests: readonly { refusal?: string | undefined }[] } | undefined;
}

/** One case's own server, with the provider behind it. */
export type Bench = CaseContext<ProviderSuiteOptions> & {
  client: Client;
  /** Makes the next turn of every conversation open a new session, as after the idle limit. */
  expireSessions(): void;
  /** Runs this once the provider has returned from its next turn, and before the runtime hears of that. */
  afterNextTurn(work: (executionId: string) => unknown): void;
  /** Copies the conversation elsewhere the moment that its next turn returns. Later turns open a new session there. */
  moveAfterNextTurn(conversationId: string): Promise<void>;
  /** Stops the server at that point of the next turn, and starts another on its store and address. */
  restartInNextTurn(point: CutPoint): void;
  /** Resolves once the provider has returned from every turn that it was given. */
  turnsSettled(): Promise<unknown>;
  /** Has the host delete the conversation's directories when the case ends. */
  removeLater(conversationId: string): void;
};

export async function openBench(
  context: CaseContext<ProviderSuiteOptions>,
  { limits, files, persistent }: { limits?: Partial<RuntimeLimits>; files?: Files; persistent?: true },
): Promise<Bench> {
  const { provider, gateway, defer } = context;
  const host = context.host && movingHost(context.host);
  const turns: Promise<unknown>[] = [];
  const conversationIds: string[] = [];
  let generation = 0;
  let afterTurn: ((executionId: string) => unknown) | undefined;
  let cutPoint: CutPoint | undefined;

  const watched: Provider = {
    manifest: provider.manifest,
    ...(provider.settings && { settings: provider.settings }),
    ...(provider.probe && { probe: provider.probe.bind(provider) }),
    async open(sessionContext) {
      const openedIn = generation;
      const session = await provider.open(sessionContext);
      return {
        resumed: session.resumed ?? false,
        run(turn) {
          const work = cutPoint
            ? cutTurn(turn, cutPoint, restart, (cut) => session.run(cut))
            : session.run(turn);
          cutPoint = undefined;
          const running = Promise.resolve(work).finally(() => {
            const due = afterTurn;
            afterTurn = undefined;
            return due?.(turn.executionId);
          });
          turns.push(running);
          return running as ReturnType<typeof session.run>;
        },
        isAlive: () => openedIn === generation && (session.isAlive?.() ?? true),
        close: () => session.close?.(),
      };
    },
  };

  const store = persistent && override(createMemoryStore(), { persistent, close: async () => {} });
  const apiKey = randomUUID();
  function startServer(): { runtime: Runtime; app: ReturnType<typeof createApp> } {
    const providers = gateway ? [watched, fallbackProvider] : [watched];
    const runtime = createRuntime({ providers, host, store, limits, files, gateway });
    return { runtime, app: createApp(runtime, { authenticate: requireKey(apiKey) }) };
  }
  let server = Promise.resolve(startServer());
  function restart(): void {
    server = server.then(({ runtime }) => runtime.close()).then(startServer);
  }

  const listener = await listen({ fetch: async (request, env) => (await server).app.fetch(request, env) });
  defer(async () => {
    await (await server).runtime.close();
    await listener.close();
    for (const id of conversationIds) await host?.removeConversation(id);
  });
  return {
    ...context,
    host,
    client: createClient({ baseUrl: listener.url, apiKey }),
    expireSessions: () => void generation++,
    afterNextTurn(work) {
      afterTurn = work;
    },
    async moveAfterNextTurn(conversationId) {
      const move = await host?.prepareMove({ conversationId, providerId: provider.manifest.id });
      afterTurn = () => {
        move?.();
        generation++;
      };
    },
    restartInNextTurn(point) {
      cutPoint = point;
    },
    turnsSettled: () => Promise.allSettled(turns),
    removeLater: (id) => void conversationIds.push(id),
  };
}

/** A word that no earlier run has used, and that is safe in a file name and a shell command. */
export function uniqueWord(): string {
  return `w${randomUUID().replaceAll('-', '').slice(0, 12)}`;
}
