// For the other packages of Harness Runtime. Any release may change it.

export { DatabaseInUseError, lockDatabase } from './sqlite/lock.ts';
