import type { DirectRun } from '../direct-run.ts';

/** With this lock file and a node_modules folder, OpenCode does not download its library for plugins. */
const LOCK_FILE = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };

export const direct: DirectRun = async ({ host, program, modelUrl, model, prompt }) => {
  const options = { baseURL: `${modelUrl}/v1`, apiKey: 'scripted' };
  const endpoint = { npm: '@ai-sdk/openai-compatible', options, models: { [model]: {} } };
  const config = { model: `endpoint/${model}`, provider: { endpoint } };
  await host.writeFile('.config/opencode/opencode.json', JSON.stringify(config));
  await host.writeFile('.config/opencode/package-lock.json', JSON.stringify(LOCK_FILE));
  await host.writeFile('.config/opencode/node_modules/.keep', '');
  return {
    command: program,
    args: ['run', prompt],
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1' },
  };
};
