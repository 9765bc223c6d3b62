export { type TerminalOptions, terminal } from './provider.ts';
