import { findProgram } from '../environment.ts';
import { type Cgroups, openCgroups } from './cgroups.ts';
import { type DiskTools, findDiskTools } from './measure-disk.ts';

/** What this machine has to hold limits with. */
export interface Mechanisms {
  cgroups: Cgroups | undefined;
  diskTools: DiskTools | undefined;
  prlimit: string | undefined;
  nice: string | undefined;
}

export async function findMechanisms(usesCgroups: boolean, sharesProcessors: boolean): Promise<Mechanisms> {
  const [cgroups, diskTools, prlimit, nice] = await Promise.all([
    usesCgroups ? openCgroups(sharesProcessors) : undefined,
    findDiskTools(),
    findProgram('prlimit'),
    findProgram('nice'),
  ]);
  return { cgroups, diskTools, prlimit, nice };
}
