import type { KeyPath } from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { digest } from '@harness-runtime/util/internal';
import { environmentIdOf } from '../environment.ts';
import { UsageError } from '../exit.ts';
import { type Evaluation, openConversation } from './conversations.ts';
import { pinned, sourceOf } from './pins.ts';
import type { Trial } from './plan.ts';
import type { Task } from './suite.ts';

/** Setup comes before any model call, so an execution in this environment cannot spend anything. */
const DEAD_END = { setup: ['exit 1'] };

/** Refusals that a change of the file or of the config would not mend. */
const NOT_OF_THE_FILE = ['PROVIDER_UNAVAILABLE', 'BUDGET_EXHAUSTED', 'RATE_LIMITED', 'STORAGE_EXHAUSTED'];

export interface Prepared {
  environmentIds: Map<Task, string | undefined>;
  /** The commit of each source that had none yet. */
  newPins: Map<string, string>;
}

/**
 * Has the runtime itself judge every repository, environment and request of these trials, and throws all that it
 * refuses at once. No model is called.
 */
export async function preflight(evaluation: Evaluation, trials: Trial[]): Promise<Prepared> {
  const { client, suite, journal, signal } = evaluation;
  const refusals = new Map<string, string>();
  async function judge(keys: KeyPath, work: () => Promise<unknown>): Promise<void> {
    signal.throwIfAborted();
    await work().catch((error: unknown) => {
      if (!(error instanceof ProtocolError) || error.code === 'UNAUTHENTICATED') throw error;
      refusals.set(
        suite.file.describe(keys, `cannot be used: ${error.message.replace(/\.$/, '')}`),
        error.code,
      );
    });
  }

  const prepared: Prepared = { environmentIds: new Map(), newPins: new Map() };
  const tasks = [...new Set(trials.map(({ task }) => task))];
  for (const [{ git, keysOf }] of groupsOf(tasks, ({ git }) => git ?? null)) {
    if (!git) continue;
    await judge(keysOf('repository'), async () => {
      const clone = await openConversation(evaluation, { workspace: { git: pinned(git, journal) } });
      await client.deleteConversation(clone.id);
      const [source, commit] = [sourceOf(git), clone.git?.baseCommit];
      if (commit && !journal.pins.has(source)) prepared.newPins.set(source, commit);
    });
  }
  for (const group of groupsOf(tasks, ({ environment }) => environment ?? null)) {
    await judge(group[0].keysOf('environment'), async () => {
      const id = await environmentIdOf(client, group[0].environment);
      for (const task of group) prepared.environmentIds.set(task, id);
    });
  }

  const { id: environmentId } = await client.saveEnvironment(`eval-${journal.id}`, DEAD_END);
  const { id: conversationId } = await openConversation(evaluation, { environmentId });
  for (const [{ candidate, request }] of groupsOf(trials, kindOfRequest)) {
    await judge(candidate.keys, async () => {
      const { id } = await client.startExecution({ ...request, conversationId }, { signal });
      await client.cancelExecution(id, { reason: 'It only showed that the request is accepted.' });
    });
  }
  await client.deleteConversation(conversationId);
  await client.deleteEnvironment(environmentId);

  if (refusals.size === 0) return prepared;
  const isOfFile = [...refusals.values()].some((code) => !NOT_OF_THE_FILE.includes(code));
  throw new (isOfFile ? UsageError : Error)([...refusals.keys(), 'Nothing was run.'].join('\n'));
}

/** No prompt decides whether a request is accepted, and a check's command does so only under a profile. */
function kindOfRequest({ candidate, request: { config = {}, profileId } }: Trial): unknown {
  return [candidate.name, { ...config, check: profileId ? config.check : config.check?.maxAttempts }];
}

function groupsOf<Item>(items: Item[], kindOf: (item: Item) => unknown): [Item, ...Item[]][] {
  return [...Map.groupBy(items, (item) => digest(kindOf(item))).values()] as [Item, ...Item[]][];
}
