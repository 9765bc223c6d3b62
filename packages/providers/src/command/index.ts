export { type CommandEntry, CommandEntrySchema } from './entry.ts';
export { command } from './provider.ts';
