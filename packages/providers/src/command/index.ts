export type { CommandEntry } from './entry.ts';
export { command } from './provider.ts';
