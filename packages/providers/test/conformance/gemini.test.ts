import { GEMINI_RELEASE, gemini } from '../../src/acp/index.ts';
import { registerHarness } from './register.ts';

await registerHarness(gemini, GEMINI_RELEASE);
