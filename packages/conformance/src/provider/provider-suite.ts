import type { Probe, Provider } from '@harness-runtime/core';
import type { Suite } from '../suite.ts';
import { actionCases } from './action-cases.ts';
import { applicationToolCases } from './application-tool-cases.ts';
import type { ProviderSuiteOptions } from './bench.ts';
import { cancelCases } from './cancel-cases.ts';
import { checkCases } from './check-cases.ts';
import { conversationCases } from './conversation-cases.ts';
import { durableCases } from './durable-cases.ts';
import { imageCases } from './image-cases.ts';
import { manifestCases, unprovenClaimCases } from './manifest-cases.ts';
import { mcpCases } from './mcp-cases.ts';
import { modeCases } from './mode-cases.ts';
import { outputCases } from './output-cases.ts';
import { repositoryCases } from './repository-cases.ts';
import { restartCases } from './restart-cases.ts';
import { sandboxCases } from './sandbox-cases.ts';
import { skillCases } from './skill-cases.ts';
import { steerCases } from './steer-cases.ts';
import { toolCases } from './tool-cases.ts';
import { vendorCases } from './vendor-cases.ts';

const CASES = [
  ...manifestCases,
  ...outputCases,
  ...toolCases,
  ...actionCases,
  ...durableCases,
  ...restartCases,
  ...conversationCases,
  ...skillCases,
  ...mcpCases,
  ...applicationToolCases,
  ...steerCases,
  ...checkCases,
  ...modeCases,
  ...repositoryCases,
  ...imageCases,
  ...sandboxCases,
  ...vendorCases,
  ...cancelCases,
];

/**
 * Checks a provider through an HTTP server on loopback and the SDK. Its manifest chooses the cases.
 *
 * @example await runSuite(providerSuite({ provider: mock(), driver: mockDriver }))
 */
export function providerSuite(options: ProviderSuiteOptions): Suite<ProviderSuiteOptions> {
  const { provider, driver, host, gateway, model } = options;
  if (!provider?.manifest || typeof provider.open !== 'function') {
    throw new TypeError(
      'providerSuite needs a `provider`: an object with a `manifest` and an `open` method.',
    );
  }
  if (typeof driver?.say !== 'function') {
    throw new TypeError('providerSuite needs a `driver`: an object with at least a `say` method.');
  }
  return {
    name: `provider ${provider.manifest.id}`,
    cases: [...CASES, ...unprovenClaimCases(provider.manifest, CASES)],
    timeoutMs: 60_000,
    setUp: () => ({ provider: probedOnce(provider), driver, host, gateway, model }),
  };
}

/** Each case has a runtime of its own, and a probe can take as long as a turn. Only a ready one is kept. */
function probedOnce(provider: Provider): Provider {
  const probe = provider.probe?.bind(provider);
  if (!probe) return provider;
  let ready: Probe | undefined;
  return {
    manifest: provider.manifest,
    ...(provider.settings && { settings: provider.settings }),
    open: (context) => provider.open(context),
    async probe(host) {
      const found = ready ?? (await probe(host));
      if (found?.readiness?.installed && found.readiness.authenticated) ready = found;
      return found;
    },
  };
}
