export type { AcpEntry } from './entry.ts';
export { acp } from './provider.ts';
