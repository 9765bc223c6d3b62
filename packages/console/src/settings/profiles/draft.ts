import {
  type Config,
  ConfigSchema,
  type Decision,
  type Policy,
  type Skill,
  validateRequest,
} from '@harness-runtime/protocol';
import type { Profile, SaveProfileRequest } from '@harness-runtime/protocol/deployment';
import { messageOf } from '../../shared/message-of.ts';

export type Rule = NonNullable<Policy['rules']>[number];

export interface Server {
  name: string;
  /** Where it is, without a secret. */
  address: string;
  /** Empty for one that is saved, which the server then keeps as it is. */
  definition: NonNullable<Config['mcpServers']>[string];
}

export interface Draft {
  name: string;
  providerId: string;
  model: string;
  instructions: string;
  /** One without files is saved, and the server keeps it as it is. */
  skills: Skill[];
  servers: Server[];
  decision: Decision;
  rules: (Rule & { key: number })[];
  waitSeconds: string;
  /** As JSON, every setting that has no field of its own, so that none is lost. */
  more: string;
}

export interface DraftProps {
  draft: Draft;
  change(part: Partial<Draft>): void;
}

const OWN_FIELDS = ['model', 'instructions', 'skills', 'mcpServers', 'policy'];

export function draftOf(profile: Profile | undefined): Draft {
  const {
    model = '',
    instructions = '',
    skills = [],
    mcpServers = {},
    policy,
    ...more
  } = profile?.config ?? {};
  return {
    name: profile?.name ?? '',
    providerId: profile?.providerId ?? '',
    model,
    instructions,
    skills: skills.map(({ name }) => ({ name })),
    servers: Object.entries(mcpServers).map(([name, { url, command }]) => ({
      name,
      address: url ?? command ?? '',
      definition: {},
    })),
    decision: policy?.default ?? 'ask',
    rules: (policy?.rules ?? []).map((rule, key) => ({ ...rule, key })),
    waitSeconds: policy?.timeoutMs ? String(policy.timeoutMs / 1000) : '',
    more: Object.keys(more).length > 0 ? JSON.stringify(more, null, 2) : '',
  };
}

export function requestOf(draft: Draft, before: Profile | undefined): SaveProfileRequest {
  const { name, providerId, model, instructions, skills, servers, rules, waitSeconds } = draft;
  if (!providerId) throw new Error('Choose a harness.');
  const config = {
    ...parseMore(draft.more),
    ...(model.trim() && { model: model.trim() }),
    ...(instructions && { instructions }),
    ...(skills.length > 0 && { skills }),
    ...(servers.length > 0 && {
      mcpServers: Object.fromEntries(servers.map((server) => [server.name, server.definition])),
    }),
    policy: {
      default: draft.decision,
      ...(rules.length > 0 && { rules: rules.map(({ key: _key, ...rule }) => rule) }),
      ...(waitSeconds && { timeoutMs: Math.round(Number(waitSeconds) * 1000) }),
    },
  };
  return {
    ...(name.trim() && { name: name.trim() }),
    providerId,
    config: validateRequest(ConfigSchema, config, 'config'),
    ...(before && { metadata: before.metadata }),
    ...(before?.environmentId && { environmentId: before.environmentId }),
  };
}

/** One `name<separator>value` on each line. An error never quotes a line, which may hold a secret. */
export function parsePairs(text: string, separator: ':' | '='): Record<string, string> {
  const pairs = text.split(/\r?\n/).flatMap((line, index) => {
    if (!line.trim()) return [];
    const at = line.indexOf(separator);
    if (at < 1) throw new Error(`Line ${index + 1} must look like name${separator}value.`);
    return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
  });
  return Object.fromEntries(pairs);
}

function parseMore(text: string): object {
  let more: unknown;
  try {
    more = JSON.parse(text.trim() || '{}');
  } catch (cause) {
    throw new Error(`More settings is not valid JSON: ${messageOf(cause)}`, { cause });
  }
  if (typeof more !== 'object' || more === null || Array.isArray(more))
    throw new Error('More settings must be a JSON object.');
  const own = OWN_FIELDS.find((field) => field in more);
  if (own) throw new Error(`Take ${own} out of More settings: it has a field of its own above.`);
  return more;
}
