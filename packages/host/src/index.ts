export { type JsonLine, readJsonLines } from './json-lines.ts';
export type { SandboxLimits } from './limits/settings.ts';
export { createLocalHost, type LocalHost, type LocalHostOptions } from './local-host.ts';
export { findRelease, type InstallOptions, installRelease, type Release } from './releases.ts';
export { openSandbox, type Sandbox, type SandboxOptions } from './sandbox/sandbox.ts';
