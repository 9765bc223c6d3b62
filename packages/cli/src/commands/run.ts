import { findRepository } from '@harness-runtime/host/internal';
import type { Client } from '@harness-runtime/sdk';
import { loadSettings, requireProviders, type Settings } from '../config/settings.ts';
import { environmentIdOf, readEnvironment, requireEnvironmentFile } from '../environment.ts';
import { interruptionOrClosedOutput } from '../exit.ts';
import { localFiles } from '../local-files.ts';
import { warnOfModulesIn } from '../modules/module-safety.ts';
import type { Choice } from '../options.ts';
import { chooseProvider, isOnlyFallback, reportOn } from '../provider-report.ts';
import { inputOf, readTask, type TaskOptions } from '../task.ts';
import { spinning } from '../terminal/spinner.ts';
import { Viewer } from '../terminal/viewer.ts';
import { isolate, onOwnNetwork, withLocalClient } from '../wiring.ts';

export interface RunOptions extends TaskOptions {
  provider?: string;
  model?: string;
  endpoint?: string;
  fallback?: Choice[];
  env?: string;
  json?: boolean;
  config?: string;
}

export async function run(prompt: string | undefined, options: RunOptions): Promise<void> {
  const settings = await loadSettings(options.config);
  const { model, endpoint, fallback: fallbacks } = options;
  requireProviders(
    settings,
    [options.provider ?? [], fallbacks?.map(({ providerId }) => providerId) ?? []].flat(),
  );
  const workspace = process.cwd();
  const environment = await readEnvironment(options.env);
  requireEnvironmentFile(environment);
  const task = await readTask(prompt, options, workspace);
  await warnOfModulesIn((await findRepository(workspace))?.root ?? workspace, settings.providers);
  const { sandbox } = await isolate(onOwnNetwork(settings));
  const files = await localFiles(workspace, options.file ?? []);
  const signal = interruptionOrClosedOutput();
  const viewer = new Viewer({ json: options.json, stdinIsFree: !task.usedStdin });

  const place = { workspace, files, sandbox, asUser: true };
  const execution = await withLocalClient(settings, place, async (client) =>
    client.run({
      // A provider that is not ready is what a fallback is for.
      providerId: (fallbacks && options.provider) ?? (await providerFor(client, settings, options)),
      environmentId: await environmentIdOf(client, environment),
      input: inputOf(
        task,
        task.files.map((_, at) => `file_${at + 1}`),
      ),
      config: { ...task.config, model, endpoint, fallbacks },
      signal,
      onEvent: (event) => viewer.show(event),
      onApproval: (action, needed) => viewer.dialogue.approve(action, needed.signal),
      onInput: (action, needed) => viewer.dialogue.answer(action, needed.signal),
    }),
  ).finally(() => viewer.finish());
  viewer.conclude(execution);
}

async function providerFor(client: Client, { providers }: Settings, options: RunOptions): Promise<string> {
  const { provider: wanted, endpoint, fallback = [] } = options;
  const candidates = providers.filter(({ provider: { manifest }, harness }) =>
    wanted === undefined ? harness && !isOnlyFallback(manifest.id, fallback) : manifest.id === wanted,
  );
  const reports = Promise.all(candidates.map((candidate) => reportOn(client, candidate, endpoint)));
  return chooseProvider(await spinning('Looking for a harness', reports), wanted);
}
