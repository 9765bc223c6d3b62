export { createUhp, type Uhp, type UhpOptions } from './uhp.ts';
