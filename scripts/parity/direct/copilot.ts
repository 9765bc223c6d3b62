import { dirname } from 'node:path';
import type { DirectRun } from '../direct-run.ts';

export const direct: DirectRun = async ({ host, program, modelUrl, model, prompt }) => {
  await host.writeFile('.copilot/config.json', JSON.stringify({ trustedFolders: [dirname(host.workspace)] }));
  return {
    command: program,
    args: ['--no-auto-update', '--prompt', prompt],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: model,
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_PROVIDER_API_KEY: 'scripted',
      // The copy that the install unpacked, which saves unpacking another.
      COPILOT_PKG_CACHE_HOME: dirname(program),
    },
  };
};
