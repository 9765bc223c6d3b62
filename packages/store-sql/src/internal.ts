// For the other packages of Harness Runtime. Any release may change it.

export { lockDatabase } from './sqlite/lock.ts';
