import type { Config, Decision, EffectiveConfig, StartExecutionRequest } from '@harness-runtime/protocol';
import { currentChoiceOf, type NoKeys } from '@harness-runtime/protocol/internal';
import type { Execution, Profile } from '@harness-runtime/sdk';

/** Who runs the next turn, and how. */
export interface Choice {
  /** `provider:<id>` or `profile:<id>`; empty until there is one. */
  target: string;
  model: string;
  /** The harness's default if absent. */
  endpoint?: string | undefined;
  policy: Decision | 'profile';
  mode?: Config['mode'];
}

export const isProfile = (target: string): boolean => target.startsWith('profile:');
export const idOf = (target: string): string => target.slice(target.indexOf(':') + 1);

export function choiceOf(execution: Execution): Choice {
  const { providerId, effectiveConfig: config } = execution;
  const target = 'profileId' in config ? `profile:${config.profileId}` : `provider:${providerId}`;
  const { model = '', endpoint } = currentChoiceOf(execution);
  return {
    target,
    model,
    endpoint,
    policy: config.policy?.default ?? 'ask',
    mode: config.mode,
  };
}

/** A change of harness never makes the policy milder, or changes whose key pays. A profile brings its own. */
export function retarget({ policy, mode, endpoint }: Choice, target: string): Choice {
  if (isProfile(target)) return { target, model: '', policy: 'profile', mode };
  return { target, model: '', endpoint, policy: policy === 'profile' ? 'ask' : policy, mode };
}

/** These belong to one task, one harness or the conversation, or the log does not hold them whole. */
type NotKept =
  | 'model'
  | 'endpoint'
  | 'options'
  | 'fallbacks'
  | 'outputSchema'
  | 'skills'
  | 'mcpServers'
  | 'profileId'
  | 'environmentId';

/**
 * A follow-up keeps the rules, limits, instructions, trust, recovery, check and tools of the turn before, which the
 * composer has no fields for, and on the same harness its effort. Rules that allow are dropped once another policy is chosen.
 */
export function settingsOf(
  { target, model, endpoint, policy: decision, mode }: Choice,
  previous: Execution | undefined,
  profiles: Profile[] = [],
): Pick<StartExecutionRequest, 'providerId' | 'profileId' | 'config'> {
  const before = previous && choiceOf(previous);
  const isSameSource = before && (isProfile(target) ? before.target === target : !isProfile(before.target));
  const earlier: Omit<EffectiveConfig, NotKept | 'mode'> = isSameSource ? previous.effectiveConfig : {};
  const {
    policy: kept,
    limits,
    instructions,
    trustWorkspace,
    recovery,
    tools,
    effort,
    check: checked,
    ...dropped
  } = earlier;
  dropped satisfies NoKeys;
  // A plan changes nothing, so it could never mend what the check finds.
  const check = mode === before?.mode || !mode ? checked : undefined;
  // The server puts a profile's rules before those of the request, so each turn would add them once more.
  const distinct = kept?.rules && [
    ...new Map(kept.rules.map((rule) => [JSON.stringify(rule), rule])).values(),
  ];
  const rules = distinct?.filter((rule) => rule.decision !== 'allow' || decision === before?.policy);
  const policy = decision === 'profile' ? undefined : { ...kept, default: decision, rules };
  if (isProfile(target)) {
    const narrowing = policy && { policy, limits };
    const profile = profiles.find(({ id }) => id === idOf(target));
    // A profile that was saved since may have another check, and would refuse this one.
    const isUnchanged = profile && previous && profile.updatedAt <= previous.createdAt;
    // Only what may have narrowed the profile. The rest is its own, and may have changed.
    const config = {
      ...narrowing,
      ...(mode && { mode }),
      ...(check && isUnchanged && { check }),
      ...(trustWorkspace === false && { trustWorkspace }),
      ...(recovery && recovery !== 'always' && { recovery }),
    };
    return { profileId: idOf(target), ...(Object.keys(config).length > 0 && { config }) };
  }
  return {
    providerId: idOf(target),
    config: {
      model: model.trim() || undefined,
      endpoint,
      effort: before?.target === target ? effort : undefined,
      mode,
      policy,
      limits,
      instructions,
      trustWorkspace,
      recovery,
      tools,
      check,
    },
  };
}
