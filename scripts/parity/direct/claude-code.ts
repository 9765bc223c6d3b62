import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ program, modelUrl, prompt }) => ({
  command: program,
  args: ['--print', prompt],
  env: {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'scripted',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
  },
});
