import { mkdir, readdir, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import type { Client, ComparisonRow, CompareOptions as Request } from '@harness-runtime/sdk';
import { messageOf } from '@harness-runtime/util/internal';
import { loadSettings, requireProviders } from '../config/settings.ts';
import { connect, print, type ServerOptions } from '../connect.ts';
import { environmentIdOf, readEnvironment, requireEnvironmentFile } from '../environment.ts';
import { EXIT, interruption, UsageError } from '../exit.ts';
import type { Choice } from '../options.ts';
import { saveFile } from '../save-file.ts';
import { inputOf, readTask, type TaskOptions, type WorkspaceOptions, workspaceOf } from '../task.ts';
import { AnswerSource } from '../terminal/answer-source.ts';
import { comparisonText, progressLine } from '../terminal/comparison.ts';
import { Dialogue } from '../terminal/dialogue.ts';
import { printable } from '../terminal/text.ts';
import { write } from '../terminal/transcript.ts';
import { isolate, onOwnNetwork, withLocalClient } from '../wiring.ts';

export interface CompareOptions extends TaskOptions, ServerOptions, WorkspaceOptions {
  provider?: Choice[];
  endpoint?: string;
  profile?: string[];
  patches?: string;
  conversation?: string;
  env?: string;
  config?: string;
}

type Start = Pick<Request, 'conversationId' | 'workspace'>;

export async function compare(prompt: string | undefined, options: CompareOptions): Promise<void> {
  const { provider = [], profile = [], patches } = options;
  const candidates = [
    ...provider.map(({ providerId, endpoint, model }) => ({
      providerId,
      label: [providerId, endpoint && `@${endpoint}`, model && `-${model.replace(/[^\w.-]/g, '-')}`].join(''),
      config: { endpoint: endpoint ?? options.endpoint, model },
    })),
    ...profile.map((profileId) => ({ profileId })),
  ];
  if (candidates.length < 2) {
    throw new UsageError('Name at least two to compare, as in --provider claude-code --provider codex.');
  }
  const environment = await readEnvironment(options.env);
  const task = await readTask(prompt, options);
  const signal = interruption();

  async function runComparison(client: Client, start: Start): Promise<void> {
    if (patches) await preparePatchDirectory(patches);
    const environmentId = await environmentIdOf(client, environment);
    const uploads = await Promise.all(task.files.map((file) => client.uploadFile(file, { signal })));
    const dialogue = new Dialogue(new AnswerSource({ stdinIsFree: !task.usedStdin }));
    const rows = await client
      .compare({
        ...start,
        environmentId,
        candidates,
        input: inputOf(
          task,
          uploads.map(({ id }) => id),
        ),
        config: task.config,
        signal,
        async onEvent(event, { label }) {
          const line = progressLine(event);
          if (line) await dialogue.whenFree(() => write(process.stderr, `[${label}] ${line}\n`));
        },
        onApproval: (action, asker) => dialogue.approve(action, asker.signal, asker.label),
        onInput: (action, asker) => dialogue.answer(action, asker.signal, asker.label),
      })
      .finally(() =>
        Promise.allSettled([dialogue.finish(), ...uploads.map(({ id }) => client.deleteFile(id))]),
      );
    if (rows.some(({ outcome }) => outcome !== 'succeeded')) process.exitCode = EXIT.failure;
    const kept = await Promise.all(rows.map((row) => (patches ? keepPatch(client, row, patches) : row)));
    print(options, { rows: kept }, comparisonText(kept, { withIds: onServer }));
    if (signal.aborted) process.exitCode = EXIT.cancelled;
    else dialogue.assertAllAnswered();
  }

  const { url, dataDir, conversation, path, git } = options;
  const onServer = [url, dataDir, profile[0], conversation, path, git].some(Boolean);
  if (onServer) return runComparison(await connect(options), await startOnServer(options));

  requireEnvironmentFile(environment);
  const settings = await loadSettings(options.config);
  requireProviders(
    settings,
    provider.map(({ providerId }) => providerId),
  );
  const here = process.cwd();
  if (join(await realpath(tmpdir()), sep).startsWith(join(here, sep))) {
    throw new UsageError(
      `The copies would go in ${tmpdir()}, which is part of this directory. Run this in a project's own directory, or set TMPDIR.`,
    );
  }
  const { sandbox } = await isolate(onOwnNetwork(settings));
  const deployment = { ...settings.deployment, roots: [here], grants: undefined };
  await withLocalClient({ ...settings, deployment }, { sandbox, asUser: true }, (client) =>
    runComparison(client, { workspace: { path: here } }),
  );
  if (!patches) console.error('The copies are deleted. To keep their changes, pass --patches <directory>.');
}

async function startOnServer(options: CompareOptions): Promise<Start> {
  if (options.conversation) return { conversationId: options.conversation };
  const workspace = await workspaceOf(options);
  if (workspace) return { workspace };
  console.error(
    'Each starts in an empty workspace. To start from files, pass --path, --git or --conversation.',
  );
  return {};
}

/** Before the work, which is paid for and would be lost with the copies. */
async function preparePatchDirectory(directory: string): Promise<void> {
  const names = await mkdir(directory, { recursive: true })
    .then(() => readdir(directory))
    .catch((cause) => {
      throw new UsageError(`Cannot keep patches in ${directory}: ${messageOf(cause)}`);
    });
  if (names.some((name) => name.endsWith('.patch'))) {
    throw new UsageError(`${directory} holds patches already. Name another directory, or remove them.`);
  }
}

async function keepPatch(
  client: Client,
  row: ComparisonRow,
  directory: string,
): Promise<ComparisonRow & { patch?: string }> {
  if (!row.execution || row.changedFiles === 0) return row;
  try {
    const { file } = await saveFile(
      join(directory, `${row.label}.patch`),
      await client.downloadPatch(row.execution.id),
    );
    return { ...row, patch: file };
  } catch (error) {
    console.error(`[${row.label}] Its patch could not be kept: ${printable(messageOf(error))}`);
    process.exitCode = EXIT.failure;
    return row;
  }
}
