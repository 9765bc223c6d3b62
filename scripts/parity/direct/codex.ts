import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ host, program, modelUrl, prompt }) => {
  const config = `model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
projects.${JSON.stringify(host.repositoryRoot ?? `${host.workspace}/..`)}.trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
# As OpenAI's own endpoint does.
supports_standalone_web_search = true
`;
  await host.writeFile('.codex/config.toml', config);
  return { command: program, args: ['exec', '--sandbox', 'danger-full-access', prompt] };
};
