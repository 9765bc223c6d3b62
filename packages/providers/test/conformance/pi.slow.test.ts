import { registerHarness } from './register.ts';

await registerHarness('pi');
