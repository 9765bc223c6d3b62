import type { SessionContext } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Setup } from '../../shared/entry.ts';
import { DEFAULT_CHAT_MODEL } from '../../shared/vendors.ts';
import type { BuiltInCommandEntry } from '../entry.ts';
import { translateAider } from './aider-output.ts';

/** Written from Aider's source and documentation. It has not been run against the real program. */
export const AIDER: BuiltInCommandEntry = {
  id: 'aider',
  name: 'Aider',
  command: 'aider',
  versionArgs: ['--version'],
  installHint: 'uv tool install --python python3.12 --with pip aider-chat',
  modelApis: ['openai-chat'],
  model: DEFAULT_CHAT_MODEL,
  commandCharacters: '/!',
  args: [
    '--message-file={{promptFile}}',
    '--model=openai/{{model}}',
    '--read={{home}}/instructions.md',
    '--chat-history-file={{home}}/chat-history.md',
    '--input-history-file={{home}}/input-history',
    '--yes-always',
    ...['--no-pretty', '--no-fancy-input', '--no-show-model-warnings', '--no-show-release-notes'],
    ...['--no-analytics', '--no-check-update', '--no-detect-urls', '--disable-playwright'],
    // A commit runs the repository's hooks, and a linter its plugins.
    ...['--no-auto-commits', '--no-dirty-commits', '--no-gitignore', '--no-auto-lint', '--no-auto-test'],
    '--no-suggest-shell-commands',
    // The repository map is cached in the workspace as pickles, and to load a pickle is to run it.
    '--map-tokens=0',
  ],
  env: {
    OPENAI_API_BASE: '{{baseUrl}}',
    OPENAI_API_KEY: '{{apiKey}}',
    LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    PYTHON_DOTENV_DISABLED: '1',
    PYTHONUNBUFFERED: '1',
    PYTHONUTF8: '1',
    // Under --yes-always it opens every URL of an error message.
    BROWSER: 'true',
    // Or it wraps its own messages at 80 columns.
    COLUMNS: '10000',
  },
  files: {
    'instructions.md': '{{instructions}}',
    // Without a name, it writes a made-up one into the repository's own config.
    '.gitconfig': '[user]\nname = Aider\nemail = aider@localhost\n',
  },
  // Its text can be told from its errors only a line at a time.
  capabilities: { 'event.streaming': 'unsupported' },
  prepare,
  translate: translateAider,
};

const MAX_SETTINGS_BYTES = 2 ** 20;

/** Aider has no switch against these files, which can name commands to run and another endpoint. */
const SETTINGS_FILES = {
  '.aider.conf.yml': /\S/,
  '.aider.model.settings.yml': /\S/,
  // For an install whose python-dotenv is older than 1.2, and so cannot be turned off.
  '.env': /AIDER_/,
};

async function prepare({ host }: SessionContext): Promise<Setup> {
  for (const [name, unsafe] of Object.entries(SETTINGS_FILES)) {
    const file = await host.readFile(name, MAX_SETTINGS_BYTES);
    const isUnsafe = file
      ? file.size > MAX_SETTINGS_BYTES || unsafe.test(file.text)
      : (await host.locate(name)) !== name;
    if (!isUnsafe) continue;
    throw new ProtocolError(
      'PROVIDER_ERROR',
      `Aider would obey the workspace's ${name}, which can run commands or send the key elsewhere. Remove its settings for Aider, or use another provider.`,
    );
  }
  // It reads the same files in its home, where an earlier turn may have written.
  await Promise.all([
    host.writeFile('.aider.conf.yml', '{}'),
    host.writeFile('.aider.model.settings.yml', '[]'),
    host.writeFile('.env', ''),
  ]);
  // Outside a repository, it would make one.
  const isRepository = (await host.readFile('.git/HEAD', 1)) ?? (await host.readFile('.git', 1));
  return { args: isRepository ? [] : ['--no-git'] };
}
