import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ host, program, modelUrl, model, prompt }) => {
  const settings = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } };
  await host.writeFile('.qwen/settings.json', JSON.stringify(settings));
  return {
    command: program,
    // With no terminal to ask on, it leaves out each tool that would need an approval.
    args: ['--auth-type=openai', '--approval-mode=yolo', `--model=${model}`, prompt],
    env: { OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_API_KEY: 'scripted' },
  };
};
