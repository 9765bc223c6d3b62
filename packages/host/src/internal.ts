// For the other packages of Harness Runtime. Any release may change it.

export { copyEntry } from './copy-entry.ts';
export { removeDirectory } from './directories.ts';
export { findProgram } from './environment.ts';
export { cloneRepository } from './git/clone.ts';
export { findRepository, type Repository } from './git/repository.ts';
export { type RepositoryHistory, recordRepositories, restoreRepositories } from './git/repository-history.ts';
export { makeSubmoduleFolders } from './git/repository-state.ts';
export type { GitSandbox } from './git/run.ts';
export { createKeyedLock } from './keyed-lock.ts';
export { measureDisk } from './limits/measure-disk.ts';
export { MAX_LIMIT } from './limits/settings.ts';
export { unlessMissing } from './missing.ts';
export { addressesOf, askDns } from './network/resolve.ts';
export { nameWithin } from './paths.ts';
export { isPrivateAddress } from './private-address.ts';
export { inRealDirectory } from './real-directory.ts';
export { defaultCacheDir } from './releases.ts';
export { changesOfRepositories } from './rewind/repositories.ts';
export { type Change, discardSteps, planSteps, takeSteps } from './rewind/steps.ts';
export { changesOfWorkTree } from './rewind/work-tree.ts';
export { PROVISION_FILE, writeProvision } from './setup/provision.ts';
export { keepOnlyTools, SETUP_TMP_FOLDER, TOOLS_FOLDER } from './setup/tools.ts';
export { covers, onDisk, rawOf, readable } from './snapshots/raw-paths.ts';
export { openSnapshots, type Snapshots } from './snapshots/snapshots.ts';
export type { Snapshot } from './snapshots/take.ts';
export { type Entry, openEntry, passOver, type Selection, walk } from './walk.ts';
