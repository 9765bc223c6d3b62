import type { DirectRun } from '../direct-run.ts';

/** Pi is told of an endpoint in its models.json. */
export const direct: DirectRun = async ({ host, program, modelUrl, model, prompt }) => {
  const endpoint = {
    api: 'openai-completions',
    baseUrl: `${modelUrl}/v1`,
    apiKey: 'scripted',
    models: [{ id: model }],
  };
  await host.writeFile('.pi/agent/models.json', JSON.stringify({ providers: { endpoint } }));
  return {
    command: program,
    args: ['--approve', '--provider', 'endpoint', '--model', model, '--print', prompt],
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
  };
};
