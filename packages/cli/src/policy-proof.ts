import { createLocalHost, type Sandbox } from '@harness-runtime/host';
import { messageOf } from '@harness-runtime/util/internal';
import type { ConfiguredProvider } from './config/providers.ts';
import { withTemporaryDirectory } from './wiring.ts';

/** Runs the trial that the provider's next execution would. Gives why it would refuse to run, if it would. */
export function provePolicy(
  { provider }: ConfiguredProvider,
  sandbox: Sandbox | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  return withTemporaryDirectory(async (dataDir) => {
    const host = createLocalHost({ dataDir, sandbox });
    const stop = (): void => void host.close();
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      await provider.settings?.provePolicy?.({ host, notify: () => {} });
      return undefined;
    } catch (error) {
      return messageOf(error);
    } finally {
      signal.removeEventListener('abort', stop);
      await host.close();
    }
  });
}
