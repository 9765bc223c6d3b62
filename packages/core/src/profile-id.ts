import type { EffectiveConfig, Execution } from '@harness-runtime/protocol';

type Recorded = EffectiveConfig & { profileId?: string };

/** Replies admit fields beyond the contract's, and this one outlasts the profile. */
export function withProfileId(config: EffectiveConfig, profileId: string | undefined): Recorded {
  return profileId === undefined ? config : { ...config, profileId };
}

/** The profile that an execution was started from, if any. */
export function profileIdOf({ effectiveConfig }: Pick<Execution, 'effectiveConfig'>): string | undefined {
  return (effectiveConfig as Recorded).profileId;
}
