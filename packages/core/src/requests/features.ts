import { ProtocolError } from '@harness-runtime/protocol';
import { NO_HOST } from '../ports/no-host.ts';
import type { Services } from '../services.ts';

/** What each optional feature needs of the runtime's parts. */
const NEEDS = {
  files: ({ files }) => files,
  workspaces: ({ files }) => files,
  fork: ({ files }) => files,
  rewind: ({ files, store }) => files?.rewind && store.rewindConversation,
  profiles: ({ profiles }) => profiles,
  environments: ({ environments }) => environments,
  endpoints: ({ gateway }) => gateway,
  rules: () => true,
  checks: ({ host }) => host !== NO_HOST,
  search: ({ store }) => store.updateConversation,
  conversationEvents: ({ store }) => store.nextExecutionId,
} satisfies Record<string, (services: Services) => unknown>;

export type Feature = keyof typeof NEEDS;

export function featuresOf(services: Services): Feature[] {
  return (Object.keys(NEEDS) as Feature[]).filter((feature) => NEEDS[feature](services));
}

/** What a route answers when its feature is not served. */
export function missingFeature(feature: string): ProtocolError {
  return new ProtocolError('NOT_FOUND', `This server does not have the feature ${feature}.`);
}
