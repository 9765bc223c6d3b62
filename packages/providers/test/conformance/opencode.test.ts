import { OPENCODE_RELEASE, opencode } from '../../src/acp/index.ts';
import { registerHarness } from './register.ts';

await registerHarness(opencode, OPENCODE_RELEASE, '/v1');
