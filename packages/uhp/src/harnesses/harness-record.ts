import type { ProfileLibrary, SavedProfile } from '@harness-runtime/deployment/internal';
import { IdSchema, type Manifest } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';
import { notFound } from '../errors.ts';

/** A profile, or else a provider that is used as it is. */
export interface HarnessRecord {
  id: string;
  base: string;
  /** Absent for a profile whose provider this server no longer has. */
  manifest: Manifest | undefined;
  saved?: SavedProfile;
}

export function idOfProfile(profileId: string): string {
  return `chrn_${profileId}`;
}

/** No profile's id begins with `_`, so a profile may be named like a provider. */
export function idOfProvider(providerId: string): string {
  return `chrn__${providerId}`;
}

export function recordOfProvider(manifest: Manifest): HarnessRecord {
  return { id: idOfProvider(manifest.id), base: manifest.id, manifest };
}

export function recordOfProfile(saved: SavedProfile, manifests: Manifest[]): HarnessRecord {
  const { id, providerId: base } = saved.profile;
  return { id: idOfProfile(id), base, manifest: manifests.find((each) => each.id === base), saved };
}

/** An id without its prefix names the provider, or else the profile. Throws `harness_not_found`. */
export async function findHarness(
  profiles: ProfileLibrary,
  { runtime, caller }: Call,
  id: string,
  param?: string,
): Promise<HarnessRecord> {
  const { providers } = await runtime.getCapabilities();
  const manifest = providers.find((each) => id === each.id || id === idOfProvider(each.id));
  if (manifest) return recordOfProvider(manifest);
  const profileId = IdSchema.safeParse(id.replace(/^chrn_/, '')).data;
  const saved = profileId && (await profiles.find(caller.tenant, profileId));
  if (saved) return recordOfProfile(saved, providers);
  throw notFound('harness', id, param);
}
