export { type JsonLine, MAX_LINE_BYTES, readJsonLines } from './json-lines.ts';
export { createLocalHost, type LocalHost, type LocalHostOptions } from './local-host.ts';
export { findRelease, type InstallOptions, installRelease, type Release } from './releases.ts';
