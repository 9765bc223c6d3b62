export { type RemoteOptions, remote } from './provider.ts';
