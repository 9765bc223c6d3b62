import { registerHarness } from './register.ts';

await registerHarness('opencode');
