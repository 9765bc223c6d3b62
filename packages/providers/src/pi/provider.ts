import type { Provider } from '@harness-runtime/core';
import { provenProvider } from '../proof/proven-provider.ts';
import { prepareEntry } from '../shared/entry-command.ts';
import { entryProvider } from '../shared/entry-provider.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { PI } from './entry.ts';
import { openSession } from './session.ts';

/**
 * Pi, driven through `pi --mode rpc`. The endpoint's `api` is Chat Completions unless it names another.
 *
 * @example pi({ endpoint: { api: 'anthropic', apiKey: process.env.ANTHROPIC_API_KEY } })
 */
export function pi(options: HarnessOptions = {}): Provider {
  return provenProvider(PI, options, create);
}

function create(options: HarnessOptions): Provider {
  return entryProvider(PI, options, {}, async (context) =>
    openSession(context, (await prepareEntry(PI, context, options)).command),
  );
}
