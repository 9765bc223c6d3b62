import { CODEX_RELEASE, codex } from '../../src/codex/index.ts';
import { registerHarness } from './register.ts';

await registerHarness(codex, CODEX_RELEASE, '/v1');
