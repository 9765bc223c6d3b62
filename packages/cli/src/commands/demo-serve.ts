import { spawn } from 'node:child_process';
import { startScriptedModel } from '@harness-runtime/scripted-model';
import type { Settings } from '../config/settings.ts';
import { TOUR } from '../demo-script.ts';
import { interruption } from '../exit.ts';
import { PERFORMERS, scriptedEndpoint, scriptedEnvironment, testedProgram } from '../scripted-harness.ts';
import { withTemporaryDirectory } from '../wiring.ts';
import { serve } from './serve.ts';

interface Options {
  port?: number;
  open: boolean;
  json?: boolean;
}

const MODEL = 'scripted-model';
/** Codex warns at every turn about a model name that it does not know. */
const CODEX_MODEL = 'gpt-5.5';
const PRICE = { inputPerMTok: 3, outputPerMTok: 15 };

export async function serveDemo({ port = 0, open, json }: Options): Promise<void> {
  const signal = interruption();
  const model = await startScriptedModel({ defaultScript: TOUR });
  try {
    const settings = await settingsFor(model.url, signal);
    await withTemporaryDirectory((dataDir) => {
      signal.throwIfAborted();
      return serve(
        { host: '127.0.0.1', port, dataDir, store: 'sqlite', role: 'all', auth: true, json },
        {
          settings,
          env: scriptedEnvironment(),
          notes: notesFor(dataDir),
          onReady: (link) => open && !json && openBrowser(link),
        },
      );
    });
  } finally {
    await model.close();
  }
}

/** The model is an endpoint of the gateway, as a real one would be, so that usage and cost show. */
async function settingsFor(modelUrl: string, signal: AbortSignal): Promise<Settings> {
  const providers: Settings['providers'] = [];
  for (const harness of PERFORMERS) {
    const command = await testedProgram(harness, signal);
    providers.push({
      harness,
      provider: harness.create({ command, model: harness.id === 'codex' ? CODEX_MODEL : MODEL }),
    });
  }
  const uses = PERFORMERS.flatMap(({ id, modelApis: [api] = [] }) =>
    api ? { id, api, name: `scripted-${api}` } : [],
  );
  return {
    providers,
    server: { logLevel: 'error', drainMs: 0 },
    deployment: {
      prices: { [MODEL]: PRICE, [CODEX_MODEL]: PRICE },
      endpoints: Object.fromEntries(uses.map(({ name, api }) => [name, scriptedEndpoint(api, modelUrl)])),
      bindings: Object.fromEntries(uses.map(({ id, name }) => [id, name])),
    },
  };
}

function notesFor(dataDir: string): string[] {
  return [
    '',
    'The harnesses in this demo are real, and so are their files and commands.',
    'The model is scripted: whatever you type, it gives the same tour. No key is needed.',
    '',
    'The commands work on it too. In another terminal:',
    `  export HARNESS_DATA_DIR='${dataDir.replaceAll("'", `'\\''`)}'`,
    '  harness attach "$(harness new --provider codex "Show me around")"',
    '',
    'Ctrl-C stops the demo and deletes all that it made.',
    '',
  ];
}

/** The link is printed too, so a machine with no browser loses nothing. */
function openBrowser(link: string): void {
  const { platform, env, stdout } = process;
  const hasDesktop = platform === 'darwin' || env.DISPLAY || env.WAYLAND_DISPLAY;
  if (!stdout.isTTY || !hasDesktop) return;
  spawn(platform === 'darwin' ? 'open' : 'xdg-open', [link], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
