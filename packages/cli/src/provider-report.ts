import type { ProviderStatus } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import type { ConfiguredProvider } from './config/providers.ts';
import { UsageError } from './exit.ts';
import type { Choice } from './options.ts';

export interface ProviderReport extends ProviderStatus {
  testedVersion?: string | undefined;
  /** What the user has to do before it can take work. Empty when it is ready. */
  todo: string[];
}

export async function reportOn(
  client: Client,
  { provider, harness, command }: ConfiguredProvider,
  endpoint?: string,
): Promise<ProviderReport> {
  const status = await client.getProvider(provider.manifest.id);
  return { ...status, testedVersion: harness?.release?.version, todo: todoOf(status, endpoint, command) };
}

export async function reportsOfServer(client: Client, endpoint?: string): Promise<ProviderReport[]> {
  const { providers } = await client.getCapabilities();
  const statuses = await Promise.all(providers.map(({ id }) => client.getProvider(id)));
  return statuses.map((status) => ({ ...status, todo: todoOf(status, endpoint) }));
}

/** The only one that is ready. `wanted` is the user's choice, if the reports are of that one alone. */
export function chooseProvider(reports: ProviderReport[], wanted?: string): string {
  const usable = reports.filter(({ todo }) => todo.length === 0).map(({ id }) => id);
  // The built-in agent is ready with any key, so it is the choice only for those who have no harness.
  const ready = usable.length > 1 ? usable.filter((id) => id !== 'agent') : usable;
  if (ready.length > 1) {
    throw new UsageError(`Several harnesses are ready. Choose one with --provider: ${ready.join(', ')}.`);
  }
  if (ready[0]) return ready[0];
  const steps = reports.map(({ id, todo }) => `  ${id}: ${todo.join(' ')}`).join('\n');
  if (wanted) throw new Error(`The harness is not ready.\n${steps}`);
  throw new Error(`No harness is ready.\n${steps}\nTo watch one work with no key, run \`harness demo\`.`);
}

/** One that is named with an endpoint or a model may well be a fallback of its own. */
export function isOnlyFallback(id: string, fallbacks: Choice[] = []): boolean {
  return fallbacks.some(({ providerId, endpoint, model }) => providerId === id && !endpoint && !model);
}

export function isRemote({ topologies }: ProviderStatus): boolean {
  return topologies.every((each) => each === 'remote');
}

/** On an `endpoint` that the user has named, a harness needs no credentials. */
function todoOf(status: ProviderStatus, endpoint: string | undefined, command?: string): string[] {
  const { installed, installHint, authenticated, authHint, policyProof } = status.readiness;
  const install = command
    ? `Correct its command in the config file: ${command} is not a program that can be run.`
    : `${isRemote(status) ? 'Make it reachable' : 'Install it'}${installHint ? ` with \`${installHint}\`` : ''}.`;
  return [
    ...(installed ? [] : [install]),
    ...(authenticated || endpoint ? [] : [authHint ?? 'Give it credentials.']),
    ...(policyProof?.state === 'failed' ? [policyProof.reason ?? 'Install the tested version.'] : []),
  ];
}
