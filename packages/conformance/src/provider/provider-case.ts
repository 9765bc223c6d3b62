import type { Host, Provider, RuntimeLimits } from '@harness-runtime/core';
import { emulatedFor, type Files } from '@harness-runtime/core/internal';
import { type Capability, type Manifest, supports } from '@harness-runtime/protocol';
import { check } from '../check.ts';
import type { Case } from '../suite.ts';
import { type Bench, openBench, type ProviderSuiteOptions } from './bench.ts';
import type { ProviderDriver } from './driver.ts';

type Method = Exclude<keyof ProviderDriver, 'simulated' | 'restatesAfterMove'>;
type Driver<Given extends Method> = ProviderDriver & { [Name in Given]: NonNullable<ProviderDriver[Name]> };

interface Definition<Given extends Method> {
  name: string;
  rules: string[];
  /** The case is the proof of this capability: when the provider itself claims it, a driver that lacks a method fails. */
  proves?: Capability;
  /** The case adds to the proof of these. It is skipped unless all are claimed and the driver has its methods. */
  given?: Capability[];
  methods?: Given[];
  /** It looks at files or processes, which a simulated tool call never makes. */
  effects?: true;
  limits?: Partial<RuntimeLimits>;
  files?: Files;
  /** Its store outlives a runtime, so that the case can restart the server. */
  persistent?: true;
  /** It checks what the provider itself reports, which the gateway would replace. */
  withoutGateway?: true;
  skip?(options: ProviderSuiteOptions): string | undefined;
  run(bench: Bench, driver: Driver<Given>): Promise<void>;
}

export type ProviderCase = Case<ProviderSuiteOptions> & {
  proves?: Capability | undefined;
  given?: Capability[];
};

export function providerCase<Given extends Method = never>(definition: Definition<Given>): ProviderCase {
  const { name, rules, proves, given = [], methods = [], effects } = definition;
  const missingFrom = (driver: ProviderDriver): Given | undefined =>
    methods.find((method) => !driver[method]);
  return {
    name,
    rules,
    proves,
    given,
    skip(options) {
      const { driver } = options;
      const unclaimed = [proves, ...given].find((each) => each && !isClaimed(each, options));
      if (unclaimed) return `The manifest does not claim ${unclaimed}.`;
      if (effects && driver.simulated) return 'The tool calls of this provider are simulated.';
      const missing = missingFrom(driver);
      const isOwed =
        proves && (supports(options.provider.manifest, proves) || proves === 'extension.sandbox');
      return missing && !isOwed ? `The driver has no method \`${missing}\`.` : definition.skip?.(options);
    },
    async run(context) {
      const missing = missingFrom(context.driver);
      check(
        !missing,
        `a driver with the method \`${missing}\`, to show the claimed ${proves}`,
        methodsOf(context),
      );
      const gateway = definition.withoutGateway ? undefined : context.gateway;
      const earlier = new Set(context.model?.requests);
      await definition.run(
        await openBench({ ...context, gateway }, definition),
        context.driver as Driver<Given>,
      );
      // A harness may get past a refusal unseen, by trying again with less, or because only a side call met it.
      const refused = context.model?.requests.find((request) => request.refusal && !earlier.has(request));
      check(!refused, 'no request that the vendor would refuse', refused?.refusal);
    },
  };
}

/** The provider's own, and those that the runtime emulates for it by telling the agent something. */
export function servedCapabilities({
  provider,
  host,
}: {
  provider: Provider;
  host?: Pick<Host, 'sandbox' | 'servesTools'> | undefined;
}): Manifest['capabilities'] {
  return { ...emulatedFor(provider, host ?? {}), ...provider.manifest.capabilities };
}

/** The runtime claims the sandbox for every provider whose processes its host confines. */
function isClaimed(capability: Capability, options: ProviderSuiteOptions): boolean {
  const { provider, host } = options;
  const manifest = { ...provider.manifest, capabilities: servedCapabilities(options) };
  const confined = host?.sandbox !== undefined && manifest.topologies.includes('subprocess');
  return supports(manifest, capability) || (capability === 'extension.sandbox' && confined);
}

export function methodsOf({ driver }: ProviderSuiteOptions): string[] {
  return Object.entries(driver).flatMap(([name, value]) => (typeof value === 'function' ? [name] : []));
}
