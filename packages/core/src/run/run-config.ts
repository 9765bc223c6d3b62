import { allowsEveryCall } from '@harness-runtime/policy/internal';
import type { EffectiveConfig, Execution } from '@harness-runtime/protocol';
import type { NoKeys } from '@harness-runtime/protocol/internal';
import { CORE_COLLECTIONS, documentsOf } from '../ports/collections.ts';
import type { ProviderSettings, SessionConfig } from '../ports/provider.ts';
import type { Store } from '../ports/store.ts';
import type { Extensions } from '../requests/extensions.ts';
import { type ProviderChoice, providerChoicesOf } from '../requests/preflight.ts';

/** The run enforces these itself, or takes them from the provider's choice. Every other key goes to the harness. */
type NotForHarness =
  | 'limits'
  | 'check'
  | 'recovery'
  | 'fallbacks'
  | 'profileId'
  | 'environmentId'
  | 'model'
  | 'endpoint'
  | 'options';

/** The provider that an execution is on after that many reroutes, and then the fallbacks that are left. */
export function choicesLeft({ providerId, effectiveConfig }: Execution, reroutes: number): ProviderChoice[] {
  return providerChoicesOf(providerId, effectiveConfig).slice(reroutes);
}

/** What the harness is configured with: the log's config, with the secrets that the log does not hold. */
export async function sessionConfigOf(
  store: Store,
  tenant: string,
  execution: Execution,
  reroutes: number,
  { unaskedKinds = [] }: ProviderSettings = {},
): Promise<SessionConfig & Extensions> {
  const config: Omit<EffectiveConfig, NotForHarness> = execution.effectiveConfig;
  const {
    instructions,
    outputSchema,
    trustWorkspace,
    mode,
    effort,
    tools,
    skills,
    mcpServers,
    policy = {},
    ...unread
  } = config;
  const {
    providerId: _providerId,
    endpoint: _endpoint,
    model,
    options,
    ...ofChoice
  } = choicesLeft(execution, reroutes)[0] ?? {};
  unread satisfies NoKeys;
  ofChoice satisfies NoKeys;
  const plain = Object.fromEntries(
    Object.entries({ model, options, instructions, outputSchema, trustWorkspace, mode, effort }).filter(
      ([, value]) => value !== undefined,
    ),
  );
  const extensions = await documentsOf(store, CORE_COLLECTIONS.extensions, tenant).get(execution.id);
  if (!extensions && (skills || mcpServers))
    throw new Error('the store has lost the skills and MCP servers of this execution');
  const deniesMore = mode === 'plan' || extensions?.additions?.disabledTools.length;
  const unrestricted = deniesMore ? [] : unaskedKinds.filter((kind) => allowsEveryCall(policy, kind));
  return {
    ...plain,
    ...(tools?.length && { tools }),
    ...(unrestricted.length > 0 && { unrestricted }),
    ...extensions,
  };
}
