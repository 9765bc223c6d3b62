export { CODEX_RELEASE } from './entry.ts';
export { codex } from './provider.ts';
