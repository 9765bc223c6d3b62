export { type AgentOptions, agent } from './provider.ts';
