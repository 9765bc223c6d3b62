import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { foldEvents } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import { mock } from '@harness-runtime/provider-mock';
import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { TracerProvider } from '@opentelemetry/sdk-trace';
import { expect, onTestFinished, test } from 'vitest';
import { logOf, SETUP_AND_CHECKS } from '../../console/test/conversation-logs.ts';
import { createOperations } from '../src/operations/operations.ts';
import { drive, newDatabase } from './operations-support.ts';

const APPROVAL = { approval: { title: 'SECRET title' } };
const TOOL = { tool: { name: 'sh', kind: 'execute', input: { command: 'SECRET' }, output: 'SECRET' } };
const FAIL = { fail: { code: 'MODEL_AUTH', message: 'SECRET message' } };
const ALLOW = { config: { policy: { default: 'allow' } } };
const millisecondsOf = ([seconds, nanoseconds]) => seconds * 1000 + Math.round(nanoseconds / 1e6);

const modelCall = (fields) => ({
  endpointId: 'main',
  api: 'anthropic',
  baseUrl: 'https://models.test',
  model: 'small',
  tenant: 'a',
  conversationId: 'conv_1',
  executionId: 'exec_1',
  providerId: 'mock',
  startedAt: Date.now() - 1500,
  endedAt: Date.now(),
  status: 200,
  usage: { inputTokens: 10, outputTokens: 3, cacheReadTokens: 4 },
  estimated: false,
  ...fields,
});

function setUp(store = createMemoryStore(), options = {}) {
  const spans = [];
  const idle = async () => {};
  const recorder = { onStart: (span) => spans.push(span), onEnd() {}, forceFlush: idle, shutdown: idle };
  const tracer = new TracerProvider({ spanProcessors: [recorder] }).getTracer('test');
  const operations = createOperations({ store, tracer, status: () => runtime.status(), ...options });
  const logger = { info() {}, error() {} };
  const runtime = createRuntime({ providers: [mock()], store, observers: [operations.observer], logger });
  const close = () => runtime.close().then(operations.close);
  onTestFinished(close);
  const driver = drive(runtime, operations.handlers);
  const metrics = async () => (await (await driver.request('root', 'GET', '/metrics')).text()).split('\n');
  return { ...driver, operations, spans, close, metrics };
}

test('metrics count executions, tools, actions and model calls', async () => {
  const { run, start, operations, metrics } = setUp();
  await run('a', [TOOL], ALLOW);
  await run('b', [FAIL]);
  await (await start('a', [APPROVAL])).until('action.required');
  operations.onModelCall(modelCall({ startedAt: 1000, endedAt: 2500 }));
  operations.onWebhookAttempt('failed');
  const lines = await metrics();
  for (const line of [
    'harness_executions_total{provider="mock",outcome="succeeded"} 1',
    'harness_execution_errors_total{provider="mock",code="MODEL_AUTH"} 1',
    'harness_execution_duration_seconds_count{provider="mock",outcome="failed"} 1',
    'harness_execution_queue_wait_seconds_count{provider="mock"} 3',
    'harness_actions_pending{kind="approval"} 1',
    'harness_executions_queued 0',
    'harness_tool_calls_total{provider="mock",kind="execute"} 1',
    'harness_tool_results_total{provider="mock",status="succeeded"} 1',
    'harness_model_calls_total{endpoint="main",model="small",status="200"} 1',
    'harness_model_call_duration_seconds_sum{endpoint="main",model="small"} 1.5',
    'harness_model_tokens_total{endpoint="main",model="small",type="cache_read"} 4',
    'harness_webhook_attempts_total{outcome="failed"} 1',
    expect.stringMatching(/^process_resident_memory_bytes \d+/),
  ])
    expect(lines).toContainEqual(line);
});

test("an agent's model names make a bounded number of series", async () => {
  const { operations, metrics } = setUp();
  operations.onModelCall(modelCall({ model: 'a"}\nforged 1' }));
  for (let n = 0; n < 200; n++) operations.onModelCall(modelCall({ model: `model-${n}` }));
  const series = (await metrics()).filter((line) => line.startsWith('harness_model_calls_total'));
  expect(series).toHaveLength(51);
  expect(series).toContain('harness_model_calls_total{endpoint="main",model="other",status="200"} 151');
});

test('readiness fails while starting, without a store and while stopping, and liveness does not', async () => {
  const memory = createMemoryStore();
  const recovery = Promise.withResolvers();
  const store = { ...memory, listUnfinished: () => recovery.promise };
  const { send, close } = setUp(store);
  const ready = () => send('', 'GET', '/readyz');
  expect(await ready()).toMatchObject({ http: 503, details: { phase: 'starting' } });
  recovery.resolve([]);
  await expect.poll(ready).toEqual({ http: 200, status: 'ready' });

  store.getDocument = () => Promise.reject(new Error('SECRET path'));
  expect(await ready()).toMatchObject({ http: 503, message: 'The store does not answer.' });
  store.getDocument = memory.getDocument;
  await close();
  expect(await ready()).toMatchObject({ http: 503, details: { phase: 'stopping' } });
  expect((await send('', 'GET', '/healthz')).http).toBe(200);
});

test('tool and model spans lie beneath their execution, with its times, its error and no content', async () => {
  const { run, operations, spans } = setUp();
  const log = await run('a', [TOOL, { text: 'SECRET' }, FAIL], ALLOW);
  const timeOf = (type) => Date.parse(log.find((event) => event.type === type).time);
  const { executionId } = log[0];
  const call = modelCall({ executionId });
  operations.onModelCall(call);
  operations.onModelCall(modelCall({ executionId, api: 'gemini', status: 429, usage: undefined }));

  const [execution, tool, chat] = spans;
  const root = execution.spanContext().spanId;
  expect(
    spans.map((span) => [
      span.name,
      span.parentSpanContext?.spanId,
      span.status.code,
      span.attributes['error.type'],
    ]),
  ).toEqual([
    ['invoke_agent mock', undefined, SpanStatusCode.ERROR, 'MODEL_AUTH'],
    ['execute_tool sh', root, SpanStatusCode.UNSET, undefined],
    ['chat small', root, SpanStatusCode.UNSET, undefined],
    ['generate_content small', root, SpanStatusCode.ERROR, '429'],
  ]);
  expect([execution, tool, chat].map((span) => [span.startTime, span.endTime].map(millisecondsOf))).toEqual([
    [timeOf('run.starting'), timeOf('run.failed')],
    [timeOf('tool.started'), timeOf('tool.completed')],
    [call.startedAt, call.endedAt],
  ]);
  expect(chat.kind).toBe(SpanKind.CLIENT);
  expect(chat.attributes).toMatchObject({
    'gen_ai.provider.name': 'anthropic',
    'gen_ai.usage.input_tokens': 10,
  });
  expect(
    JSON.stringify(spans.map(({ attributes, status, events }) => [attributes, status, events])),
  ).not.toContain('SECRET');
});

test('an execution that waits across a restart leaves no span open, and its action still counts', async () => {
  const open = await newDatabase();
  const first = setUp(await open());
  const { id, until } = await first.start('a', [APPROVAL]);
  const { data: action } = await until('action.required');
  await first.close();

  const second = setUp(await open());
  expect(await second.metrics()).toContain('harness_actions_pending{kind="approval"} 1');
  await second.send('a', 'POST', `/v1/executions/${id}/actions/${action.id}:respond`, { approved: true });
  await expect
    .poll(second.metrics, { timeout: 20_000 })
    .toContain('harness_executions_total{provider="mock",outcome="succeeded"} 1');
  const spans = [...first.spans, ...second.spans];
  expect(spans.filter(({ ended }) => !ended)).toEqual([]);
  expect(spans.flatMap(({ attributes }) => attributes['harness.execution.outcome'] ?? [])).toEqual([
    'suspended',
    'succeeded',
  ]);
});

test('the audit says who ended each action, outlives the conversation, and stays with its tenant', async () => {
  const { start, run, send } = setUp(await (await newDatabase())());
  const approved = await start('a', [APPROVAL]);
  const actionId = await approved.answer({ approved: true });
  await (await start('a', [APPROVAL])).answer({ approved: false, reason: 'Too risky.' });
  await (await start('a', [{ input: { title: 'Which?' } }])).answer({ value: 'This.' });
  await run('a', [APPROVAL], { config: { policy: { default: 'ask', timeoutMs: 1 } } });
  const cancelled = await start('a', [APPROVAL]);
  await cancelled.until('action.required');
  await cancelled.cancel();
  expect((await send('a', 'DELETE', `/v1/conversations/${approved.conversationId}`)).http).toBe(204);

  const { records } = DEPLOYMENT_ROUTES.listAuditRecords.reply.parse(await send('a', 'GET', '/v1/audit'));
  const caller = { tenant: 'a', id: 'key_a', admin: false };
  expect(records.map((record) => [record.decision, record.reason, record.caller])).toEqual([
    ['withdrawn', 'execution_ended', caller],
    ['withdrawn', 'timeout', undefined],
    ['answered', undefined, caller],
    ['denied', 'Too risky.', caller],
    ['approved', undefined, caller],
  ]);
  expect((await send('root', 'GET', `/v1/audit?tenant=a&actionId=${actionId}`)).records).toMatchObject([
    { actionId, executionId: approved.id, conversationId: approved.conversationId },
  ]);
  await send('a', 'DELETE', `/v1/conversations/${records[3].conversationId}`);
  const { reason: _, ...withoutReason } = records[3];
  expect((await send('a', 'GET', '/v1/audit')).records).toEqual(records.with(3, withoutReason));
  expect((await send('b', 'GET', `/v1/audit?actionId=${actionId}`)).records).toEqual([]);
  expect((await send('b', 'GET', '/v1/audit?tenant=a')).http).toBe(403);
});

test('a steer, a rule, an edit and the answer of a tool are recorded, counted and traced, without their text', async () => {
  const store = await (await newDatabase())();
  const { start, send, spans, metrics } = setUp(store);
  const tools = [{ name: 'refund', inputSchema: { type: 'object' } }];
  const script = [{ call: { name: 'refund', input: {} } }];
  const failed = await start('a', script, { config: { tools } });
  await failed.answer({ error: 'SECRET' });
  const edited = await start('a', script, {
    config: { tools, policy: { rules: [{ match: 'refund', decision: 'ask' }] } },
  });
  await edited.answer({ approved: true, input: { to: 'SECRET' }, remember: [{ match: 'SECRET' }] });
  const steered = await start('a', script, { config: { tools } });
  await steered.until('action.required');
  const [{ inputId }] = (await send('a', 'POST', `/v1/executions/${steered.id}:steer`, { input: 'SECRET' }))
    .steers;
  await steered.answer({ result: null });
  await steered.finish();
  const { conversationId } = edited;
  const path = `/v1/conversations/${conversationId}`;
  const [rule] = (await send('a', 'GET', `${path}/rules`)).rules;
  for (const status of [204, 404])
    expect((await send('a', 'DELETE', `${path}/rules/${rule.id}`)).http).toBe(status);
  await send('a', 'PATCH', path, { title: 'SECRET' });
  await send('a', 'DELETE', `/v1/conversations/${steered.conversationId}`);

  const [actions, changes] = [
    await send('a', 'GET', '/v1/audit'),
    await send('a', 'GET', '/v1/audit/changes'),
  ];
  const caller = { tenant: 'a', id: 'key_a', admin: false };
  expect(DEPLOYMENT_ROUTES.listAuditRecords.reply.parse(actions).records).toMatchObject([
    { decision: 'answered', toolAnswer: 'result', caller },
    { decision: 'approved', remembered: 1, edited: true, caller },
    { decision: 'answered', toolAnswer: 'error', caller },
  ]);
  expect(DEPLOYMENT_ROUTES.listAuditChanges.reply.parse(changes).changes).toMatchObject([
    { change: 'updated', conversationId, fields: ['title'], caller },
    { change: 'rule_revoked', conversationId, ruleId: rule.id, caller },
    { change: 'steered', executionId: steered.id, inputId, caller },
  ]);
  expect((await send('b', 'GET', '/v1/audit/changes')).changes).toEqual([]);
  expect((await send('b', 'GET', '/v1/audit/changes?tenant=a')).http).toBe(403);
  expect(await metrics()).toContain('harness_steers_total{provider="mock"} 1');
  expect(spans.flatMap(({ events }) => events)).toMatchObject([
    { name: 'harness.input.delivered', attributes: { 'harness.input.id': inputId } },
  ]);
  expect(JSON.stringify([actions, changes, spans.map(({ attributes }) => attributes)])).not.toContain(
    'SECRET',
  );
});

test('a node ends the spans of an execution that it lost, and leaves the gauges of all nodes to one', async () => {
  let speaksForAll = false;
  const { start, operations, spans, metrics } = setUp(undefined, { speaksForAll: () => speaksForAll });
  const { id, until } = await start('a', [TOOL]);
  await until('action.required');
  const ofAll = async () =>
    (await metrics()).filter((line) => /^harness_(executions_queued|actions_pending)/.test(line));
  expect(await ofAll()).toEqual([]);
  speaksForAll = true;
  expect(await ofAll()).toEqual(
    expect.arrayContaining(['harness_executions_queued 0', 'harness_actions_pending{kind="approval"} 1']),
  );

  operations.observer.left(id);
  expect(spans.map(({ ended }) => ended)).toEqual([true, true]);
  expect(spans[0].attributes['harness.execution.outcome']).toBe('left');
});

test('setup commands and checks are counted, and have spans without their words', async () => {
  const { operations, spans, metrics } = setUp();
  const events = logOf(SETUP_AND_CHECKS);
  operations.observer.committed({ tenant: 'a', events, execution: foldEvents(events) });
  const root = spans[0].spanContext().spanId;
  expect(
    spans.slice(1).map((span) => [span.name, span.parentSpanContext.spanId, span.ended, span.attributes]),
  ).toEqual([
    ['setup', root, true, { 'harness.setup.step': 1, 'process.exit.code': 0 }],
    [
      'check',
      root,
      true,
      { 'harness.check.attempt': 1, 'process.exit.code': 1, 'error.type': 'command_failed' },
    ],
    ['check', root, true, { 'harness.check.attempt': 2, 'process.exit.code': 0 }],
  ]);
  expect((await metrics()).filter((line) => /^harness_(checks|setup)/.test(line))).toEqual([
    'harness_checks_total{provider="mock",outcome="failed"} 1',
    'harness_checks_total{provider="mock",outcome="passed"} 1',
    'harness_setup_commands_total{outcome="passed"} 1',
  ]);
});
