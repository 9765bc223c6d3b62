export { createUhp, UHP_ROUTES, type Uhp, type UhpOptions } from './uhp.ts';
