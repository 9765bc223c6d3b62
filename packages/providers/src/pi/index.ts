export { PI_RELEASE } from './entry.ts';
export { pi } from './provider.ts';
