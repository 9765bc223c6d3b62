import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ program, modelUrl, model, prompt }) => ({
  command: program,
  args: ['run', '--text', prompt],
  env: {
    GOOSE_PROVIDER: 'openai',
    GOOSE_MODEL: model,
    // As for any endpoint that speaks only Chat Completions.
    OPENAI_HOST: `${modelUrl}/v1`,
    OPENAI_BASE_PATH: 'chat/completions',
    OPENAI_API_KEY: 'scripted',
    GOOSE_DISABLE_KEYRING: '1',
    GOOSE_TELEMETRY_OFF: '1',
  },
});
