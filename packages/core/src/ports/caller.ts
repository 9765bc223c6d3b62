/** The tenant for which a runtime's own methods act. */
export const DEFAULT_TENANT = 'default';

/** Who makes a request. */
export interface Caller {
  tenant: string;
  /** Runs the deployment: may use its admin routes, and name programs to run on this machine. */
  admin: boolean;
  /** Names the key, the token or the person, for the audit record. It is no secret. */
  id?: string | undefined;
}
