// For the other packages of Harness Runtime. Any release may change it.

export { isLoopbackHost } from './authenticate.ts';
export { framesOf } from './frames.ts';
