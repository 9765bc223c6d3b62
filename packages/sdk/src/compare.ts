import {
  type Artifact,
  applyEvent,
  type Execution,
  type ExecutionEvent,
  ProtocolError,
  ROUTES,
  type StartExecutionRequest,
  validateRequest,
  type Workspace,
} from '@harness-runtime/protocol';
import { countChangedFiles } from './changed-files.ts';
import type { Client } from './client.ts';
import type { ActionCallbacks } from './run.ts';
import { describeTools, type ToolSchemas, type Tools } from './tools.ts';

/** It names exactly one of `providerId` and `profileId`. Each key of its `config` replaces the shared one. */
export interface Candidate extends Pick<StartExecutionRequest, 'providerId' | 'profileId' | 'config'> {
  /** Names it in its row and in callbacks. Its provider or profile by default, with `@` and any endpoint of its own, numbered when repeated. */
  label?: string | undefined;
}

type Task = Pick<StartExecutionRequest, 'input' | 'config' | 'requiredCapabilities' | 'metadata'>;

/** Every callback is told the `label` of the candidate that it is called for. */
export interface CompareOptions<Schemas extends ToolSchemas = ToolSchemas>
  extends Task,
    ActionCallbacks<{ label: string }> {
  candidates: readonly Candidate[];
  /** Every candidate calls the same handlers, so a side effect happens once for each. */
  tools?: Tools<Schemas> | undefined;
  /** The conversation to start from, with its files and history. It is left as it is. */
  conversationId?: string | undefined;
  /** A finished execution of that conversation. The latest if absent. */
  executionId?: string | undefined;
  /** The files to start from, in place of a conversation. A `path` is copied, and never worked in. */
  workspace?: Workspace | undefined;
  /** Its setup runs for each candidate. A given conversation passes on its own. */
  environmentId?: string | undefined;
  onEvent?: ((event: ExecutionEvent, context: { label: string }) => unknown) | undefined;
  /** Cancels every execution. `compare` then resolves, once the work has stopped. */
  signal?: AbortSignal | undefined;
}

/** A value that is not known is left out, never zero. */
export interface ComparisonRow {
  label: string;
  /** `refused` never started. `unknown` was lost sight of, by a broken connection or a callback that threw. */
  outcome: 'succeeded' | 'failed' | 'cancelled' | 'refused' | 'unknown';
  error?: { code?: string; message: string };
  /** The outcome of `config.check`, if it ran. */
  check?: { passed: boolean; attempts: number };
  /**
   * On the one row that passed its check at the lowest known cost, or the earliest of several at that cost. A row of
   * unknown cost has it only if no other passed.
   */
  cheapest?: true;
  /** From leaving the queue to the end, setup, checks and waits for approval included. */
  durationMs?: number;
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
  toolCalls?: number;
  /** The files in its patch, deleted ones included. */
  changedFiles?: number;
  /** The files that it made or changed. */
  artifacts: Artifact[];
  /** Its conversation is kept, to download from, continue or delete. */
  execution?: Execution;
}

export async function compare(client: Client, options: CompareOptions): Promise<ComparisonRow[]> {
  check(options);
  const labels = labelsOf(options.candidates);
  const forks = await forkEach(client, options);
  const rows = await Promise.all(
    options.candidates.map((candidate, at) =>
      runCandidate(client, options, { ...candidate, label: labels[at] as string }, forks[at] as string),
    ),
  );
  return markCheapest(rows);
}

export function markCheapest(rows: ComparisonRow[]): ComparisonRow[] {
  const passed = rows.filter(({ outcome, check }) => outcome === 'succeeded' && check?.passed);
  const least = Math.min(...passed.flatMap(({ costUsd }) => costUsd ?? []));
  const cheapest = passed.length === 1 ? passed[0] : passed.find(({ costUsd }) => costUsd === least);
  return rows.map((row) => (row === cheapest ? { ...row, cheapest: true } : row));
}

function check(options: CompareOptions): void {
  const { candidates, conversationId, executionId, workspace, environmentId } = options;
  const refuse = (message: string): never => {
    throw new ProtocolError('VALIDATION_ERROR', message);
  };
  if (!Array.isArray(candidates) || candidates.length === 0)
    refuse('Give at least one candidate to compare.');
  if (conversationId !== undefined && workspace) refuse('Give a conversationId or a workspace, not both.');
  if (conversationId !== undefined && environmentId !== undefined)
    refuse(
      'Give a conversationId or an environmentId, not both. A conversation passes on its own environment.',
    );
  if (conversationId === undefined && executionId !== undefined)
    refuse('An executionId needs its conversationId.');
  describeTools(options.tools ?? {});
  for (const candidate of candidates)
    validateRequest(ROUTES.startExecution.body, requestOf(options, candidate, 'new'));
}

function requestOf(
  { input, config, requiredCapabilities, metadata }: Task,
  { providerId, profileId, config: own }: Candidate,
  conversationId: string,
): StartExecutionRequest {
  return {
    conversationId,
    providerId,
    profileId,
    input,
    config: { ...config, ...own },
    requiredCapabilities,
    metadata,
  };
}

function labelsOf(candidates: readonly Candidate[]): string[] {
  const taken = new Set<string>();
  for (const { label, providerId, profileId, config } of candidates) {
    const name = label ?? [providerId ?? profileId, config?.endpoint].filter(Boolean).join('@');
    let unique = name;
    for (let count = 2; taken.has(unique); count++) unique = `${name}-${count}`;
    taken.add(unique);
  }
  return [...taken];
}

/** The source may change meanwhile, so the first fork fixes the snapshot, and nothing runs until all have it. */
async function forkEach(client: Client, options: CompareOptions): Promise<string[]> {
  const { candidates, conversationId, executionId, workspace, environmentId, signal } = options;
  signal?.throwIfAborted();
  const source =
    conversationId ?? (await client.createConversation({ workspace, environmentId }, { signal })).id;
  const forks: string[] = [];
  try {
    const first = await client.forkConversation(source, { executionId }, { signal });
    forks.push(first.id);
    const fixed = first.forkedFrom?.executionId;
    while (forks.length < candidates.length) {
      const fork = await client.forkConversation(
        fixed ? source : first.id,
        { executionId: fixed },
        { signal },
      );
      forks.push(fork.id);
    }
    return forks;
  } catch (error) {
    await Promise.all(forks.map((id) => discard(client, id)));
    throw error;
  } finally {
    if (conversationId === undefined) await discard(client, source);
  }
}

async function runCandidate(
  client: Client,
  options: CompareOptions,
  candidate: Candidate & { label: string },
  conversationId: string,
): Promise<ComparisonRow> {
  const { label } = candidate;
  const { onEvent, onApproval, onInput, tools, signal } = options;
  const artifacts: Artifact[] = [];
  let seen: Execution | undefined;
  let began: string | undefined;
  let toolCalls = 0;
  try {
    const execution = await client.run({
      ...requestOf(options, candidate, conversationId),
      tools,
      signal,
      onApproval: onApproval && ((action, context) => onApproval(action, { ...context, label })),
      onInput: onInput && ((action, context) => onInput(action, { ...context, label })),
      onEvent(event) {
        seen = applyEvent(seen, event);
        if (event.type === 'run.starting') began ??= event.time;
        if (event.type === 'tool.started') toolCalls++;
        if (event.type === 'artifact.created') artifacts.push(event.data);
        return onEvent?.(event, { label });
      },
    });
    const { id, state, error, usage, endedAt } = execution;
    return withoutUnknowns({
      label,
      outcome: state as ComparisonRow['outcome'],
      error,
      check: execution.check,
      durationMs: began && endedAt ? Date.parse(endedAt) - Date.parse(began) : undefined,
      inputTokens: usage?.inputTokens,
      outputTokens: usage?.outputTokens,
      costUsd: usage?.costUsd,
      toolCalls,
      changedFiles: await client
        .downloadPatch(id)
        .then(countChangedFiles)
        .catch(() => undefined),
      artifacts,
      execution,
    });
  } catch (thrown) {
    const cancelled = signal?.aborted && thrown === signal.reason;
    const neverStarted = !seen && (cancelled || thrown instanceof ProtocolError);
    if (neverStarted) await discard(client, conversationId);
    const outcome = neverStarted ? (cancelled ? 'cancelled' : 'refused') : 'unknown';
    return withoutUnknowns({
      label,
      outcome,
      error: cancelled ? undefined : errorOf(thrown),
      artifacts,
      execution: seen,
    });
  }
}

function errorOf(thrown: unknown): ComparisonRow['error'] {
  if (!(thrown instanceof Error)) return { message: String(thrown) };
  return {
    ...('code' in thrown && typeof thrown.code === 'string' && { code: thrown.code }),
    message: thrown.message,
  };
}

function withoutUnknowns(row: ComparisonRow): ComparisonRow {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined)) as ComparisonRow;
}

function discard(client: Client, conversationId: string): Promise<void> {
  return client.deleteConversation(conversationId).catch(() => {});
}
