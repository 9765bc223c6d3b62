import type { ProviderStatus } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import type { ConfiguredProvider } from './config/providers.ts';

export interface ProviderReport extends ProviderStatus {
  testedVersion?: string | undefined;
  /** What the user has to do before it can take work. Empty when it is ready. */
  todo: string[];
}

export async function reportOn(
  client: Client,
  { provider, harness, command }: ConfiguredProvider,
): Promise<ProviderReport> {
  const status = await client.getProvider(provider.manifest.id);
  const { installed, installHint, authenticated, authHint } = status.readiness;
  const install = command
    ? `Correct its command in the config file: ${command} is not a program that can be run.`
    : `Install it with \`${installHint}\`.`;
  return {
    ...status,
    testedVersion: harness?.release?.version,
    todo: [...(installed ? [] : [install]), ...(authenticated ? [] : [authHint ?? 'Give it credentials.'])],
  };
}
