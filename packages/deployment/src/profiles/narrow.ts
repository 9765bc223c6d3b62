import { isDeepStrictEqual } from 'node:util';
import { allowsEverything } from '@harness-runtime/core/internal';
import {
  type Config,
  type Decision,
  type Effort,
  type Policy,
  ProtocolError,
} from '@harness-runtime/protocol';
import type { EveryKey } from '@harness-runtime/protocol/internal';

const STRICTNESS: Record<Decision, number> = { allow: 0, ask: 1, deny: 2 };
const EFFORT: Record<Effort, number> = { low: 0, medium: 1, high: 2, max: 3 };

/** The profile's config with the request's applied. Throws FORBIDDEN for whatever would let the agent do more. */
export function narrow(profile: Config, request: Config): Config {
  const merged: EveryKey<Config> = {
    model: fixed('model', profile, request),
    endpoint: fixed('endpoint', profile, request),
    options: fixed('options', profile, request),
    outputSchema: profile.outputSchema ? fixed('outputSchema', profile, request) : request.outputSchema,
    check: narrowCheck(profile, request),
    effort: narrowEffort(profile, request),
    mode: request.mode ?? profile.mode,
    tools: narrowTools(profile, request),
    instructions: [profile.instructions, request.instructions].filter(Boolean).join('\n\n') || undefined,
    skills: request.skills?.map((skill) => narrowSkill(profile, skill)) ?? profile.skills,
    mcpServers: request.mcpServers ? narrowServers(profile, request.mcpServers) : profile.mcpServers,
    fallbacks: request.fallbacks?.map((fallback) => narrowFallback(profile, fallback)) ?? profile.fallbacks,
    trustWorkspace: narrowTrust(profile, request),
    recovery: narrowRecovery(profile, request),
    limits: request.limits ? narrowLimits(profile.limits ?? {}, request.limits) : profile.limits,
    policy: request.policy ? narrowPolicy(profile.policy ?? {}, request.policy) : profile.policy,
  };
  return withoutAbsent<Config>(merged);
}

function withoutAbsent<Of>(fields: EveryKey<Of>): Of {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Of;
}

/** A profile that names none has chosen the provider's default, so that is fixed too. */
function fixed<Name extends keyof Config>(name: Name, profile: Config, request: Config): Config[Name] {
  if (request[name] === undefined || isDeepStrictEqual(request[name], profile[name])) return profile[name];
  throw widens(name, 'it differs from that of the profile');
}

/** No policy judges a check, so a request can bring its own only where the profile lets the agent run anything unasked. */
function narrowCheck({ check: own, policy = {}, mode }: Config, request: Config): Config['check'] {
  const { check: wanted } = request;
  // The profile's check is meant for changes, and a plan makes none.
  if (!wanted) return request.mode === 'plan' && !mode ? undefined : own;
  if (!own && !mode && allowsEverything(policy)) return wanted;
  if (own?.command !== wanted.command)
    throw widens(
      'check',
      own ? 'the profile has another' : 'its command would pass the policy of the profile',
    );
  if ((wanted.maxAttempts ?? 1) <= (own.maxAttempts ?? 1)) return wanted;
  throw widens('check.maxAttempts', `the profile allows ${own.maxAttempts ?? 1}`);
}

/** Nothing is known to be lower than a provider's default. */
function narrowEffort({ effort: own }: Config, { effort: wanted }: Config): Config['effort'] {
  if (!wanted || (own && EFFORT[wanted] <= EFFORT[own])) return wanted ?? own;
  throw widens('effort', own ? `the profile says ${own}` : 'the profile leaves it to the provider');
}

/** A profile that lists none leaves them to the caller, who carries them out. A listed schema is a limit on the agent. */
function narrowTools({ tools: own }: Config, { tools: wanted }: Config): Config['tools'] {
  const other = own && wanted?.find((tool) => !own.some((each) => isDeepStrictEqual(each, tool)));
  if (!other) return wanted ?? own;
  throw widens(
    'tools',
    `the profile has no tool ${JSON.stringify(other.name)} with this description and schema`,
  );
}

function narrowTrust(profile: Config, request: Config): boolean | undefined {
  if (request.trustWorkspace && !profile.trustWorkspace)
    throw widens('trustWorkspace', 'the profile does not trust the workspace');
  return request.trustWorkspace ?? profile.trustWorkspace;
}

function narrowRecovery(profile: Config, request: Config): Config['recovery'] {
  if (request.recovery === 'always' && profile.recovery !== 'always')
    throw widens('recovery', 'the profile does not let a turn go on after a call with an unknown outcome');
  if (request.recovery === 'safe' && profile.recovery === 'never')
    throw widens('recovery', 'the profile does not let a turn go on');
  return request.recovery ?? profile.recovery;
}

function narrowSkill(
  { skills = [] }: Config,
  { name, files }: NonNullable<Config['skills']>[number],
): NonNullable<Config['skills']>[number] {
  const own = skills.find((skill) => skill.name === name);
  if (own && (!files || isDeepStrictEqual(files, own.files))) return own;
  throw widens('skills', `the profile has no such skill ${name}. Pick one of its own by name alone`);
}

function narrowServers(
  { mcpServers = {} }: Config,
  wanted: NonNullable<Config['mcpServers']>,
): Config['mcpServers'] {
  const picked = Object.entries(wanted).map(([name, server]) => {
    // A whole definition is refused even when it is equal, or the answer would confirm a guess at a secret.
    if (Object.hasOwn(mcpServers, name) && Object.keys(server).length === 0) return [name, mcpServers[name]];
    throw widens(
      `mcpServers.${name}`,
      "a request can only pick one of the profile's servers, with an empty object",
    );
  });
  return Object.fromEntries(picked);
}

type Fallback = NonNullable<Config['fallbacks']>[number];

function narrowFallback({ fallbacks = [] }: Config, wanted: Fallback): Fallback {
  const own = fallbacks.find(
    (each) => isDeepStrictEqual(each, wanted) || (typeof each !== 'string' && each.providerId === wanted),
  );
  if (own) return own;
  throw widens('fallbacks', "a request can only pick among the profile's");
}

function narrowLimits<Limits extends Record<string, number | undefined>>(
  own: Limits,
  wanted: Limits,
): Limits {
  for (const [name, value = 0] of Object.entries(wanted)) {
    if (value > (own[name] ?? Number.POSITIVE_INFINITY))
      throw widens(`limits.${name}`, `the profile allows ${own[name]}`);
  }
  return { ...own, ...wanted };
}

/** No call gets a milder decision than the profile alone would give it. */
function narrowPolicy(own: Policy, wanted: Policy): Policy {
  const ownDefault = own.default ?? 'ask';
  const fallback = wanted.default ?? ownDefault;
  if (STRICTNESS[fallback] < STRICTNESS[ownDefault])
    throw widens('policy.default', `the profile says ${ownDefault}`);
  if ((wanted.timeoutMs ?? 0) > (own.timeoutMs ?? Number.POSITIVE_INFINITY)) {
    throw widens('policy.timeoutMs', `the profile allows ${own.timeoutMs}`);
  }

  // A rule beats the default, so one that is milder than the profile's default would open what that closes.
  const ownRules = own.rules ?? [];
  const added = wanted.rules ?? [];
  const opening = added.find(
    (rule) =>
      STRICTNESS[rule.decision] < STRICTNESS[ownDefault] &&
      !ownRules.some((each) => isDeepStrictEqual(each, rule)),
  );
  if (opening)
    throw widens('policy.rules', `the rule ${JSON.stringify(opening)} is milder than the profile's default`);

  // A stricter default is meant for every call: it drops the profile's allow rules unless the request repeats them.
  const kept =
    fallback === ownDefault
      ? ownRules
      : ownRules.flatMap((rule) =>
          rule.decision === 'allow' ? [] : { ...rule, decision: stricter(rule.decision, fallback) },
        );
  const rules = [...kept, ...added];
  const timeoutMs = wanted.timeoutMs ?? own.timeoutMs;
  return withoutAbsent<Policy>({ default: fallback, rules: rules.length > 0 ? rules : undefined, timeoutMs });
}

function stricter(first: Decision, second: Decision): Decision {
  return STRICTNESS[first] >= STRICTNESS[second] ? first : second;
}

function widens(setting: string, why: string): ProtocolError {
  return new ProtocolError(
    'FORBIDDEN',
    `config.${setting} would widen the profile: ${why}. A request may only narrow it.`,
    {
      details: { setting: `config.${setting}` },
    },
  );
}
