import { randomUUID } from 'node:crypto';
import { createRuntime, type Host, type Provider, type RuntimeLimits } from '@harness-runtime/core';
import type { Files, Gateway } from '@harness-runtime/core/internal';
import { type Client, createClient } from '@harness-runtime/sdk';
import { createApp, listen, requireKey } from '@harness-runtime/server';
import type { CaseContext } from '../suite.ts';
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
}

/** One case's own server, with the provider behind it. */
export type Bench = CaseContext<ProviderSuiteOptions> & {
  client: Client;
  /** Makes the next turn of every conversation open a new session, as after the idle limit. */
  expireSessions(): void;
  /** Copies the conversation elsewhere the moment that its next turn returns. Later turns open a new session there. */
  moveAfterNextTurn(conversationId: string): Promise<void>;
  /** Resolves once the provider has returned from every turn that it was given. */
  turnsSettled(): Promise<unknown>;
  /** Has the host delete the conversation's directories when the case ends. */
  removeLater(conversationId: string): void;
};

export async function openBench(
  context: CaseContext<ProviderSuiteOptions>,
  { limits, files }: { limits?: Partial<RuntimeLimits>; files?: Files },
): Promise<Bench> {
  const { provider, gateway, defer } = context;
  const host = context.host && movingHost(context.host);
  const turns: Promise<unknown>[] = [];
  const conversationIds: string[] = [];
  let generation = 0;
  let afterTurn: (() => void) | undefined;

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
          const running = Promise.resolve(session.run(turn)).finally(() => afterTurn?.());
          turns.push(running);
          return running as ReturnType<typeof session.run>;
        },
        isAlive: () => openedIn === generation && (session.isAlive?.() ?? true),
        close: () => session.close?.(),
      };
    },
  };

  const runtime = createRuntime({
    providers: gateway ? [watched, fallbackProvider] : [watched],
    host,
    limits,
    files,
    gateway,
  });
  const apiKey = randomUUID();
  const listener = await listen(createApp(runtime, { authenticate: requireKey(apiKey) }));
  defer(async () => {
    await runtime.close();
    await listener.close();
    for (const id of conversationIds) await host?.removeConversation(id);
  });
  return {
    ...context,
    host,
    client: createClient({ baseUrl: listener.url, apiKey }),
    expireSessions: () => void generation++,
    async moveAfterNextTurn(conversationId) {
      const move = await host?.prepareMove({ conversationId, providerId: provider.manifest.id });
      afterTurn = () => {
        afterTurn = undefined;
        move?.();
        generation++;
      };
    },
    turnsSettled: () => Promise.allSettled(turns),
    removeLater: (id) => void conversationIds.push(id),
  };
}

/** A word that no earlier run has used, and that is safe in a file name and a shell command. */
export function uniqueWord(): string {
  return `w${randomUUID().replaceAll('-', '').slice(0, 12)}`;
}
