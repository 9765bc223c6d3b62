export { cloneRepository } from './git/clone.ts';
export { copyRepositoryState } from './git/repository-state.ts';
export { type JsonLine, MAX_LINE_BYTES, readJsonLines } from './json-lines.ts';
export { createLocalHost, type LocalHost, type LocalHostOptions } from './local-host.ts';
export { findRelease, type InstallOptions, installRelease, type Release } from './releases.ts';
export { openSandbox, type Sandbox, type SandboxOptions } from './sandbox/sandbox.ts';
export { openSnapshots, type SnapshotFile, type Snapshots } from './snapshots/snapshots.ts';
export type { Snapshot } from './snapshots/take.ts';
export type { SnapshotChange, SnapshotEntry } from './snapshots/trees.ts';
