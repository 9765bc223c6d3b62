import type { Execution, StartExecutionRequest } from '@harness-runtime/protocol';
import { currentChoiceOf } from '@harness-runtime/protocol/internal';
import { type Client, ClientError } from '@harness-runtime/sdk';
import { connect, print, type ServerOptions } from '../connect.ts';
import { environmentIdOf, readEnvironment } from '../environment.ts';
import { interruptionOrClosedOutput } from '../exit.ts';
import { follow } from '../follow.ts';
import type { Choice } from '../options.ts';
import { chooseProvider, isOnlyFallback, reportsOfServer } from '../provider-report.ts';
import { executionOf, turnsOf } from '../targets.ts';
import {
  inputOf,
  readTask,
  type Task,
  type TaskOptions,
  type WorkspaceOptions,
  workspaceOf,
} from '../task.ts';
import { taskOf } from '../terminal/listing.ts';
import { spinning } from '../terminal/spinner.ts';
import { exactName, oneLine, style } from '../terminal/text.ts';

interface SendOptions extends TaskOptions, ServerOptions {
  provider?: string;
  profile?: string;
  model?: string;
  endpoint?: string;
  fallback?: Choice[];
  detach?: boolean;
}

type Runner = Pick<StartExecutionRequest, 'providerId' | 'profileId'> & Pick<Choice, 'model' | 'endpoint'>;

const OF_A_TASK = [
  'promptFile',
  'provider',
  'profile',
  'model',
  'endpoint',
  'fallback',
  'instructions',
  'policy',
  'check',
  'maxAttempts',
  'plan',
  'effort',
  'file',
  'skill',
  'mcpConfig',
] as const;

/** Standard output holds the id alone, so that a script can capture it. */
export async function create(
  prompt: string | undefined,
  options: SendOptions & WorkspaceOptions & { env?: string },
): Promise<void> {
  const client = await connect(options);
  // A bare `new` must not wait on the standard input of the script that calls it.
  const hasTask = prompt !== undefined || OF_A_TASK.some((name) => options[name] !== undefined);
  const task = hasTask ? await readTask(prompt, options) : undefined;
  const words = task && oneLine(task.text, 80);
  const title = words && (await client.getRuntime()).features.includes('search') ? words : undefined;
  const workspace = await workspaceOf(options);
  const environmentId = await environmentIdOf(client, await readEnvironment(options.env));
  const conversation = await spinning(
    'Preparing the workspace',
    client.createConversation({ workspace, environmentId, title }),
  );
  const id = exactName(conversation.id);
  const execution =
    task &&
    (await start(client, conversation.id, task, options).catch(async (error) => {
      // After a lost connection the task may be running.
      if (!(error instanceof ClientError)) await client.deleteConversation(conversation.id).catch(() => {});
      throw error;
    }));
  print(options, { ...conversation, execution }, id);
  if (options.json) return;
  hint(
    execution
      ? `Started on ${exactName(execution.providerId)}. Watch it: harness attach ${id}`
      : `It has no task yet. Give it one: harness send ${id} "..."`,
  );
}

export async function send(
  conversationId: string,
  prompt: string | undefined,
  options: SendOptions,
): Promise<void> {
  const client = await connect(options);
  await client.getConversation(conversationId);
  const task = await readTask(prompt, options);
  // Before the start, so that a Ctrl-C in between still tells where the work is.
  const leaving = interruptionOrClosedOutput();
  const execution = await start(client, conversationId, task, options, leaving);
  if (options.detach) return print(options, execution, exactName(execution.id));
  return follow(client, execution, { json: options.json, stdinIsFree: !task.usedStdin }, leaving);
}

export async function attach(id: string, options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const execution = await executionOf(client, id);
  const leaving = interruptionOrClosedOutput();
  const what = execution.rewoundAt ? 'Rewound task' : 'Task';
  if (!options.json) hint(`${what} for ${exactName(execution.providerId)}: ${taskOf(execution)}`);
  return follow(client, execution, { json: options.json, stdinIsFree: true }, leaving);
}

export async function steer(id: string, input: string, options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const execution = await client.steerExecution((await executionOf(client, id)).id, { input });
  print(options, execution, `Added to ${exactName(execution.id)}.`);
}

async function start(
  client: Client,
  conversationId: string,
  task: Task,
  options: SendOptions,
  signal?: AbortSignal,
): Promise<Execution> {
  const { model, endpoint, ...runner } = await runnerOf(client, conversationId, options);
  const uploads = await Promise.all(task.files.map((file) => client.uploadFile(file, { signal })));
  const fileIds = uploads.map(({ id }) => id);
  try {
    signal?.throwIfAborted();
    return await client.startExecution({
      conversationId,
      ...runner,
      input: inputOf(task, fileIds),
      config: {
        ...task.config,
        model: options.model ?? model,
        endpoint: options.endpoint ?? endpoint,
        fallbacks: options.fallback,
      },
    });
  } finally {
    await Promise.allSettled(fileIds.map((id) => client.deleteFile(id)));
  }
}

/** The one that is named, else that of the conversation's latest task, else the only harness that is ready. */
async function runnerOf(client: Client, conversationId: string, options: SendOptions): Promise<Runner> {
  if (options.profile) return { profileId: options.profile };
  if (options.provider) return { providerId: options.provider };
  const { value: latest } = await turnsOf(client, conversationId).next();
  const profileId = latest?.effectiveConfig.profileId;
  if (profileId) return { profileId };
  if (latest) {
    const { model, endpoint } = currentChoiceOf(latest);
    // Another endpoint has other models.
    const hasMoved = options.endpoint !== undefined && options.endpoint !== endpoint;
    return { providerId: latest.providerId, endpoint, model: hasMoved ? undefined : model };
  }
  const reports = await spinning('Looking for a harness', reportsOfServer(client, options.endpoint));
  const harnesses = reports.filter(
    ({ id }) => !['mock', 'terminal'].includes(id) && !isOnlyFallback(id, options.fallback),
  );
  return { providerId: chooseProvider(harnesses) };
}

function hint(text: string): void {
  console.error(style('dim', text));
}
