import type { Execution } from '@harness-runtime/protocol';
import { allowsEveryCall } from '../policy/decide.ts';
import type { ProviderSettings, SessionConfig } from '../ports/provider.ts';
import type { Store } from '../ports/store.ts';
import { EXTENSIONS_COLLECTION, type Extensions } from '../requests/extensions.ts';
import { type ProviderChoice, providerChoicesOf } from '../requests/preflight.ts';

/** The provider that runs an execution after that many reroutes, if there is one. */
export function choiceAfter(
  { providerId, effectiveConfig }: Execution,
  reroutes: number,
): ProviderChoice | undefined {
  return providerChoicesOf(providerId, effectiveConfig)[reroutes];
}

/** What the harness is configured with: the log's config, with the secrets that the log does not hold. */
export async function sessionConfigOf(
  store: Store,
  tenant: string,
  execution: Execution,
  reroutes: number,
  { unaskedKinds = [] }: ProviderSettings = {},
): Promise<SessionConfig & Extensions> {
  const { instructions, outputSchema, trustWorkspace, skills, mcpServers } = execution.effectiveConfig;
  const { model, options } = choiceAfter(execution, reroutes) ?? {};
  const plain = Object.fromEntries(
    Object.entries({ model, options, instructions, outputSchema, trustWorkspace }).filter(
      ([, value]) => value !== undefined,
    ),
  );
  const extensions = await store.getDocument(tenant, { collection: EXTENSIONS_COLLECTION, id: execution.id });
  if (!extensions && (skills || mcpServers))
    throw new Error('the store has lost the skills and MCP servers of this execution');
  const { policy = {} } = execution.effectiveConfig;
  const disablesTools = (extensions as Extensions | undefined)?.additions?.disabledTools.length;
  const unrestricted = disablesTools ? [] : unaskedKinds.filter((kind) => allowsEveryCall(policy, kind));
  return { ...plain, ...(unrestricted.length > 0 && { unrestricted }), ...(extensions as Extensions) };
}
