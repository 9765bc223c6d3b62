import type { Config, Json, SkillFile } from '@harness-runtime/protocol';
import type { Profile, SaveProfileRequest } from '@harness-runtime/protocol/deployment';

/** A deployment's profiles, whole and with their secrets, for a binding that serves them in another protocol. */
export interface ProfileLibrary {
  find(tenant: string, id: string): Promise<SavedProfile | undefined>;
  /** Newest first. */
  list(tenant: string): AsyncIterable<SavedProfile>;
  /**
   * Makes an id if none is given. With `ifUpdatedAt`, throws PRECONDITION_FAILED if the profile has changed since then.
   * It checks the config as an admin's, so no tenant's program may be put there.
   */
  save(
    tenant: string,
    id: string | undefined,
    draft: ProfileDraft,
    ifUpdatedAt?: string,
  ): Promise<SavedProfile>;
  remove(tenant: string, id: string): Promise<boolean>;
  /** Throws FORBIDDEN unless the provider is confined, or the operator lets it run unasked all the same. */
  assertMayRunUnasked(providerId: string): void;
  /** Whether a tenant's own programs would be confined under this provider. */
  isSandboxed(providerId: string): boolean;
}

export interface ProfileDraft extends SaveProfileRequest {
  binding?: ProfileBinding | undefined;
  /** Its policy allows every call, though nobody chose that. `assertMayRunUnasked` is applied at each submit. */
  unasked?: boolean | undefined;
  /** An admin saved it, so only an admin may keep its MCP servers under another policy. */
  byAdmin?: boolean | undefined;
}

export interface SavedProfile extends Pick<ProfileDraft, 'binding' | 'unasked' | 'byAdmin'> {
  /** What callers are shown. */
  profile: Profile;
  /** As it was given, with its secrets and the files of its skills. */
  config: Config;
}

/** What a binding keeps with a profile. Saving the profile through its own route drops it. */
export interface ProfileBinding {
  /** The binding's own, and never read by the deployment. */
  notes: Json;
  /** The model and the limits are defaults, which a request may replace, and every MCP server is optional. */
  lenient: boolean;
  disabledTools: string[];
  /** Folders by name, which are put in the session's home. */
  packages: Record<string, SkillFile[]>;
  /** MCP servers by name. */
  programs: Record<string, PackagedProgram>;
}

/** A tenant's program. It runs only in the sandbox, and has no say in what the sandbox shows. */
export interface PackagedProgram {
  package: string;
  /** A name on PATH, or `./` and a path in the package. */
  command: string;
  /** In these three, `${PLUGIN_ROOT}` is the package's folder and `${PLUGIN_DATA}` one that the conversation keeps. */
  args: string[];
  env: Record<string, string>;
  cwd: string;
}
