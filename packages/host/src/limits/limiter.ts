import { nameWithin } from '../paths.ts';
import { boundsOf } from './bounds.ts';
import { DiskBudget, type DiskPaths } from './disk-budget.ts';
import { findMechanisms, type Mechanisms } from './mechanisms.ts';
import { describeLimits, type LimitReport } from './report.ts';
import { SessionLimits } from './session-limits.ts';
import { limitsOf, type SandboxLimits } from './settings.ts';

export interface LimiterOptions {
  /** A user's own agent has nobody to be fair to, so it gets only the limits that were asked for. */
  asUser?: boolean | undefined;
  /** False does without cgroups, as a server must that has none. */
  cgroups?: boolean | undefined;
}

/** By real paths. `writable` are the workspace and the folders of its repository. */
type SessionPaths = Omit<DiskPaths, 'inPlace'> & { writable: string[] };

/** Holds the sessions of one host to their limits, by the best means that this machine has. */
export interface Limiter {
  forSession(paths: SessionPaths): Promise<SessionLimits>;
  describe(): Promise<LimitReport[]>;
  /** Call it once every session has closed. */
  close(): Promise<void>;
}

/** Gives none if there is nothing to hold. */
export function createLimiter(
  given: SandboxLimits | undefined,
  options: LimiterOptions,
): Limiter | undefined {
  const sharesProcessors = !options.asUser;
  const limits = limitsOf(given, !options.asUser);
  if (!sharesProcessors && Object.keys(limits).length === 0) return undefined;
  let found: Promise<Mechanisms> | undefined;
  const mechanisms = (): Promise<Mechanisms> => {
    found ??= findMechanisms(options.cgroups !== false, sharesProcessors);
    return found;
  };
  return {
    async forSession({ writable, ...own }) {
      const paths = {
        ...own,
        inPlace: outermost([own.directory, ...writable]).filter((path) => path !== own.directory),
      };
      const { cgroups, diskTools } = await mechanisms();
      const disk = limits.diskMb && diskTools ? new DiskBudget(limits.diskMb, paths, diskTools) : undefined;
      const bounds = boundsOf(limits, await mechanisms(), {
        sharesProcessors,
        isInPlace: paths.inPlace.length > 0,
      });
      return new SessionLimits({ tenant: paths.tenant, limits, bounds, cgroups, sharesProcessors, disk });
    },
    describe: async () => describeLimits(limits, await mechanisms()),
    close: async () => (await found)?.cgroups?.close(),
  };
}

function outermost(paths: readonly string[]): string[] {
  const isInside = (path: string): boolean =>
    paths.some((other) => other !== path && nameWithin(other, path) !== undefined);
  return [...new Set(paths)].filter((path) => !isInside(path));
}
