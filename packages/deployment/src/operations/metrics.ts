import type { RuntimeStatus, Store } from '@harness-runtime/core';
import type { Commit } from '@harness-runtime/core/internal';
import { EXECUTION_ERRORS, type Execution, isTerminalEvent, type Usage } from '@harness-runtime/protocol';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { ModelCall } from '../gateway/model-call.ts';

interface Metrics {
  committed(commit: Commit): void;
  onModelCall(call: ModelCall): void;
  onWebhookAttempt(outcome: string): void;
  scrape(): Promise<Response>;
}

const SECONDS = [0.01, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600];
/** An agent chooses the name of a model, so only this many, of this form, become labels. */
const MAX_MODELS = 50;
const MODEL_NAME = /^[\w./:@[\]-]{1,100}$/;

export function createMetrics(
  store: Store,
  status: () => RuntimeStatus,
  speaksForAll: () => boolean,
): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const counter = (name: string, help: string, ...labelNames: string[]): Counter =>
    new Counter({ name: `harness_${name}_total`, help, labelNames, registers });
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `harness_${name}`, help, labelNames, registers });
  const histogram = (name: string, help: string, ...labelNames: string[]): Histogram =>
    new Histogram({ name: `harness_${name}_seconds`, help, labelNames, buckets: SECONDS, registers });

  const executions = counter('executions', 'Executions that ended.', 'provider', 'outcome');
  const errors = counter('execution_errors', 'Executions that failed.', 'provider', 'code');
  const duration = histogram('execution_duration', 'From run.started to the end.', 'provider', 'outcome');
  const queueWait = histogram('execution_queue_wait', 'From run.queued to run.starting.', 'provider');
  const tokens = counter('execution_tokens', 'Tokens of executions that ended.', 'provider', 'type');
  const cost = counter('execution_cost_usd', 'Known cost of executions that ended.', 'provider');
  const running = gauge('executions_running', 'Executions that hold a slot.');
  const queued = gauge('executions_queued', 'Executions that wait for a slot or for their turn.');
  const sessions = gauge('sessions_open', 'Harnesses that are open, at work or warm.');
  const pending = gauge('actions_pending', 'Actions that wait for an answer.', 'kind');
  const toolCalls = counter('tool_calls', 'Tool calls that began.', 'provider', 'kind');
  const toolResults = counter('tool_results', 'Tool calls that ended.', 'provider', 'status');
  const steers = counter('steers', 'Inputs that were added to a live execution.', 'provider');
  const checks = counter('checks', 'Checks that ran to their end.', 'provider', 'outcome');
  const setupCommands = counter('setup_commands', 'Setup commands that ran to their end.', 'outcome');
  const modelCalls = counter('model_calls', 'Calls through the gateway.', 'endpoint', 'model', 'status');
  const modelDuration = histogram('model_call_duration', 'Calls through the gateway.', 'endpoint', 'model');
  const modelTokens = counter('model_tokens', 'Tokens through the gateway.', 'endpoint', 'model', 'type');
  const webhookAttempts = counter('webhook_attempts', 'Attempts to deliver a webhook.', 'outcome');
  const models = new Set<string>();

  function ended(
    { providerId: provider, state: outcome, startedAt, error, usage }: Execution,
    time: string,
  ): void {
    executions.inc({ provider, outcome });
    if (startedAt) duration.observe({ provider, outcome }, secondsBetween(startedAt, time));
    if (error)
      errors.inc({ provider, code: Object.hasOwn(EXECUTION_ERRORS, error.code) ? error.code : 'other' });
    countTokens(tokens, { provider }, usage);
    if (usage?.costUsd !== undefined) cost.inc({ provider }, usage.costUsd);
  }

  return {
    committed({ events, execution }) {
      const provider = execution.providerId;
      for (const event of events) {
        if (event.type === 'tool.started') toolCalls.inc({ provider, kind: event.data.kind });
        else if (event.type === 'tool.completed') toolResults.inc({ provider, status: event.data.status });
        else if (event.type === 'input.received') steers.inc({ provider });
        else if (event.type === 'check.completed') checks.inc({ provider, outcome: outcomeOf(event.data) });
        else if (event.type === 'setup.completed') setupCommands.inc({ outcome: outcomeOf(event.data) });
        else if (event.type === 'run.starting')
          queueWait.observe({ provider }, secondsBetween(execution.createdAt, event.time));
        else if (isTerminalEvent(event)) ended(execution, event.time);
      }
    },
    onModelCall({ endpointId, paidBy, model, status, usage, startedAt, endedAt }) {
      const isOperators = paidBy !== 'tenant';
      // A name that the endpoint refused takes none of the places, and tenants may make up any number of names.
      if (isOperators && usage && models.size < MAX_MODELS && MODEL_NAME.test(model)) models.add(model);
      const labels = {
        endpoint: isOperators ? endpointId : '(tenant)',
        model: models.has(model) ? model : 'other',
      };
      modelCalls.inc({ ...labels, status: status ?? 'none' });
      modelDuration.observe(labels, Math.max(0, endedAt - startedAt) / 1000);
      countTokens(modelTokens, labels, usage);
    },
    onWebhookAttempt: (outcome) => webhookAttempts.inc({ outcome }),
    async scrape() {
      // The other metrics matter most when the store is down, so then only this one is left out.
      const counts = speaksForAll() ? await countPendingActions(store).catch(() => ({})) : {};
      pending.reset();
      for (const [kind, count] of Object.entries<number>(counts)) pending.set({ kind }, count);
      const load = status();
      running.set(load.running);
      if (speaksForAll()) queued.set(load.queued);
      else queued.remove();
      sessions.set(load.sessions);
      const headers = {
        'content-type': registry.contentType,
        'content-disposition': 'attachment; filename="metrics.txt"',
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
      };
      return new Response(await registry.metrics(), { headers });
    },
  };
}

/** From the store, since actions outlive the process that raised them. */
async function countPendingActions(store: Store): Promise<Record<string, number>> {
  const counts = { approval: 0, input: 0, tool: 0 };
  for (const { tenant, id, state } of await store.listUnfinished()) {
    if (state !== 'awaiting_approval' && state !== 'awaiting_input') continue;
    for (const { kind } of (await store.getExecution(tenant, id))?.pendingActions ?? []) counts[kind] += 1;
  }
  return counts;
}

function outcomeOf({ exitCode }: { exitCode: number | null }): string {
  return exitCode === 0 ? 'passed' : 'failed';
}

function countTokens(counter: Counter, labels: Record<string, string>, usage: Usage | undefined): void {
  const counts = {
    input: usage?.inputTokens,
    output: usage?.outputTokens,
    cache_read: usage?.cacheReadTokens,
    cache_write: usage?.cacheWriteTokens,
  };
  for (const [type, count] of Object.entries(counts))
    if (count !== undefined) counter.inc({ ...labels, type }, count);
}

function secondsBetween(from: string, to: string): number {
  return Math.max(0, Date.parse(to) - Date.parse(from)) / 1000;
}
