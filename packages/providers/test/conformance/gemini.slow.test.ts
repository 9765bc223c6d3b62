import { registerHarness } from './register.ts';

await registerHarness('gemini');
