import type { DirectRun } from '../direct-run.ts';

const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
};

/** With `--prompt` Gemini would drop each tool that asks. `--prompt-interactive` has them, but needs a terminal. */
export const direct: DirectRun = async ({ host, program, modelUrl, prompt }) => {
  await host.writeFile('.gemini/settings.json', JSON.stringify(SETTINGS));
  const quoted = [process.execPath, program, '--prompt-interactive', prompt].map(
    (word) => `'${word.replaceAll("'", `'\\''`)}'`,
  );
  return {
    command: 'python3',
    args: [
      '-c',
      'import pty, sys; pty.spawn(["sh", "-c", sys.argv[1]])',
      `stty cols 120 rows 40; exec ${quoted.join(' ')}`,
    ],
    env: {
      GEMINI_API_KEY: 'scripted',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GOOGLE_GEMINI_BASE_URL: modelUrl,
    },
  };
};
