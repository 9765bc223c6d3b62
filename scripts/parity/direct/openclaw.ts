import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ host, program, modelUrl, model, prompt }) => {
  const endpoint = {
    api: 'openai-completions',
    baseUrl: `${modelUrl}/v1`,
    apiKey: 'scripted',
    models: [{ id: model, name: model }],
  };
  const config = {
    update: { checkOnStart: false },
    // Its first start would write its own instruction files into the repository.
    agents: { defaults: { workspace: host.workspace, model: `endpoint/${model}`, skipBootstrap: true } },
    models: { catalogRefresh: { enabled: false }, providers: { endpoint } },
  };
  await host.writeFile('.openclaw/openclaw.json', JSON.stringify(config));
  return {
    command: program,
    args: ['agent', '--local', '--agent', 'main', '--message', prompt],
    env: { DO_NOT_TRACK: '1', OPENCLAW_NO_AUTO_UPDATE: '1' },
  };
};
