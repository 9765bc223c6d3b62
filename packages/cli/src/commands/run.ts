import type { Execution } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import { loadSettings, requireProviders, type Settings } from '../config/settings.ts';
import { EXIT, interruption, UsageError } from '../exit.ts';
import { AGENT } from '../harnesses.ts';
import { localFiles } from '../local-files.ts';
import { reportOn } from '../provider-report.ts';
import { inputOf, readTask, type TaskOptions } from '../task.ts';
import { AnswerSource } from '../terminal/answer-source.ts';
import { Dialogue } from '../terminal/dialogue.ts';
import { printableJson, style } from '../terminal/text.ts';
import { Transcript, write } from '../terminal/transcript.ts';
import { isolate, withLocalClient } from '../wiring.ts';

export interface RunOptions extends TaskOptions {
  provider?: string;
  model?: string;
  fallback?: string[];
  json?: boolean;
  config?: string;
}

export async function run(prompt: string | undefined, options: RunOptions): Promise<void> {
  const settings = await loadSettings(options.config);
  const { model, fallback: fallbacks } = options;
  requireProviders(settings, [options.provider ?? [], fallbacks ?? []].flat());
  const task = await readTask(prompt, options);
  const workspace = process.cwd();
  const { sandbox } = await isolate(settings);
  const files = await localFiles(workspace, options.file ?? []);
  const readerLeft = new AbortController();
  process.stdout.once('error', () => readerLeft.abort());
  const signal = AbortSignal.any([interruption(), readerLeft.signal]);
  const transcript = new Transcript();
  const dialogue = new Dialogue(new AnswerSource({ stdinIsFree: prompt !== undefined }));

  const execution = await withLocalClient(settings, { workspace, files, sandbox }, async (client) =>
    client.run({
      // A provider that is not ready is what a fallback is for.
      providerId: (fallbacks && options.provider) ?? (await chooseProvider(client, settings, options)),
      input: inputOf(
        task,
        task.files.map((_, at) => `file_${at + 1}`),
      ),
      config: { ...task.config, model, fallbacks },
      signal,
      onEvent: (event) =>
        options.json
          ? write(process.stdout, `${printableJson(event)}\n`)
          : dialogue.whenFree(() => transcript.show(event)),
      onApproval: (action, needed) => dialogue.approve(action, needed.signal),
      onInput: (action, needed) => dialogue.answer(action, needed.signal),
    }),
  ).finally(() => dialogue.finish());
  conclude(execution);
}

async function chooseProvider(client: Client, { providers }: Settings, options: RunOptions): Promise<string> {
  const { provider: wanted, fallback = [] } = options;
  const candidates = providers.filter(({ provider: { manifest }, harness }) =>
    wanted === undefined ? harness && !fallback.includes(manifest.id) : manifest.id === wanted,
  );
  const reports = await Promise.all(candidates.map((candidate) => reportOn(client, candidate)));
  const usable = reports.filter(({ todo }) => todo.length === 0).map(({ id }) => id);
  // The built-in agent is ready with any key, so it is the choice only for those who have no harness.
  const ready = usable.length > 1 ? usable.filter((id) => id !== AGENT.id) : usable;
  if (ready.length > 1) {
    throw new UsageError(`Several harnesses are ready. Choose one with --provider: ${ready.join(', ')}.`);
  }
  if (ready[0]) return ready[0];
  const steps = reports.map(({ id, todo }) => `  ${id}: ${todo.join(' ')}`).join('\n');
  if (wanted) throw new Error(`The harness is not ready.\n${steps}`);
  throw new Error(`No harness is ready.\n${steps}\nTo watch one work with no key, run \`harness demo\`.`);
}

function conclude({ state, error, usage, providerId }: Execution): void {
  if (error) throw new Error(`${error.message} (${error.code})`);
  if (state === 'cancelled') {
    console.error('Cancelled.');
    process.exitCode = EXIT.cancelled;
    return;
  }
  const tokens = usage ? `: ${usage.inputTokens} tokens in, ${usage.outputTokens} out` : '';
  const cost = usage?.costUsd === undefined ? '' : `, $${usage.costUsd.toFixed(4)}`;
  console.error(style('dim', `Done with ${providerId}${tokens}${cost}.`));
}
