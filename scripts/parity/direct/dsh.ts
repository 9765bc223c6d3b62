import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ program, modelUrl, prompt }) => ({
  command: program,
  args: ['--profile', 'headless', prompt],
  env: { DEEPSEEK_BASE_URL: `${modelUrl}/v1`, DEEPSEEK_API_KEY: 'scripted', DSH_TELEMETRY_MODE: 'DISABLED' },
});
