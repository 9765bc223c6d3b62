import { text } from 'node:stream/consumers';
import type { Decision, Execution } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import { loadSettings, type Settings } from '../config/settings.ts';
import { EXIT, interruption, UsageError } from '../exit.ts';
import { reportOn } from '../provider-report.ts';
import { AnswerSource } from '../terminal/answer-source.ts';
import { Dialogue } from '../terminal/dialogue.ts';
import { printableJson, style } from '../terminal/text.ts';
import { Transcript, write } from '../terminal/transcript.ts';
import { withLocalClient } from '../wiring.ts';

export interface RunOptions {
  provider?: string;
  model?: string;
  instructions?: string;
  policy: Decision;
  json?: boolean;
  config?: string;
}

export async function run(prompt: string | undefined, options: RunOptions): Promise<void> {
  const settings = await loadSettings(options.config);
  const input = prompt ?? (process.stdin.isTTY ? '' : await text(process.stdin));
  if (input.trim() === '') {
    throw new UsageError(
      'There is no task. Give it as an argument, as in harness run "Fix the tests", or on standard input.',
    );
  }
  const readerLeft = new AbortController();
  process.stdout.once('error', () => readerLeft.abort());
  const signal = AbortSignal.any([interruption(), readerLeft.signal]);
  const transcript = new Transcript();
  const dialogue = new Dialogue(new AnswerSource({ stdinIsFree: prompt !== undefined }));
  const { model, instructions, policy } = options;

  const execution = await withLocalClient(settings, { workspace: process.cwd() }, async (client) =>
    client.run({
      providerId: await chooseProvider(client, settings, options.provider),
      input,
      config: { model, instructions, policy: { default: policy } },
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

async function chooseProvider(client: Client, { providers }: Settings, wanted?: string): Promise<string> {
  const candidates = providers.filter(({ provider, harness }) =>
    wanted === undefined ? harness : provider.manifest.id === wanted,
  );
  if (candidates.length === 0) {
    const known = providers.map(({ provider }) => provider.manifest.id).join(', ');
    throw new UsageError(`There is no provider "${wanted}". The choices are: ${known}.`);
  }
  const reports = await Promise.all(candidates.map((candidate) => reportOn(client, candidate)));
  const ready = reports.filter(({ todo }) => todo.length === 0).map(({ id }) => id);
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
