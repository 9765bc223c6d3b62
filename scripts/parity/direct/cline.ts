import type { DirectRun } from '../direct-run.ts';

const provider = 'openai-compatible';

export const direct: DirectRun = async ({ host, program, modelUrl, model, prompt }) => {
  const settings = { provider, model, baseUrl: `${modelUrl}/v1`, apiKey: 'scripted' };
  const providers = { [provider]: { settings, updatedAt: new Date(0).toISOString() } };
  await host.writeFile('.cline/data/settings/providers.json', JSON.stringify({ version: 1, providers }));
  return {
    command: program,
    // With every call approved, it would take the prompt and tools of its mode for unattended work.
    args: ['--auto-approve', 'false', '--provider', provider, '--model', model, `Task: ${prompt}`],
    env: { CLINE_NO_AUTO_UPDATE: '1', CLINE_SESSION_BACKEND_MODE: 'local', CLINE_TELEMETRY_DISABLED: '1' },
  };
};
