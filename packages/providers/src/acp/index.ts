export { type AcpOptions, acp } from './provider.ts';
