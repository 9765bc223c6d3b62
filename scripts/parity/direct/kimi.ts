import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ program, modelUrl, model, prompt }) => ({
  command: program,
  args: ['--prompt', prompt],
  env: {
    KIMI_MODEL_PROVIDER_TYPE: 'openai',
    KIMI_MODEL_BASE_URL: `${modelUrl}/v1`,
    KIMI_MODEL_API_KEY: 'scripted',
    KIMI_MODEL_NAME: model,
    KIMI_CODE_NO_AUTO_UPDATE: '1',
    KIMI_DISABLE_TELEMETRY: '1',
  },
});
