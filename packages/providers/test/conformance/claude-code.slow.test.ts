import { registerHarness } from './register.ts';

await registerHarness('claude-code');
