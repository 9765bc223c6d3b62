import type { Commit } from '@harness-runtime/core/internal';
import { type Execution, type ExecutionEvent, isTerminalEvent } from '@harness-runtime/protocol';
import {
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from '@opentelemetry/api';
import type { ModelCall } from '../gateway/model-call.ts';
import {
  describeCommand,
  describeExecution,
  describeModelCall,
  describeTool,
  type SpanDescription,
  usageAttributes,
} from './span-attributes.ts';

interface OpenExecution {
  span: Span;
  tools: Map<string, Span>;
  /** The setup command or the check that is under way. */
  command?: Span | undefined;
}

/** A model call that a cancel cut off is reported after its execution ended, and still needs its parent. */
const ENDED_KEPT = 1000;

/** One span for each period in which a harness works on an execution, with its calls and commands beneath it. */
export class Spans {
  readonly #tracer: Tracer;
  readonly #open = new Map<string, OpenExecution>();
  readonly #ended = new Map<string, SpanContext>();

  constructor(tracer: Tracer) {
    this.#tracer = tracer;
  }

  committed({ tenant, events, execution }: Commit): void {
    for (const event of events) {
      if (event.type === 'run.starting' || event.type === 'run.started' || event.type === 'run.resumed')
        this.#begin(tenant, execution, event.time);
      else if (event.type === 'tool.started') this.#beginTool(event);
      else if (event.type === 'tool.completed') this.#endTool(event);
      else if (event.type === 'setup.started' || event.type === 'check.started')
        this.#beginCommand(tenant, execution, event);
      else if (event.type === 'setup.completed' || event.type === 'check.completed') this.#endCommand(event);
      else if (event.type === 'input.delivered') this.#noteSteer(event);
      else if (event.type === 'run.suspended') this.#end(execution.id, 'suspended', new Date(event.time));
      else if (isTerminalEvent(event)) this.#finish(tenant, execution, new Date(event.time));
    }
  }

  onModelCall(call: ModelCall): void {
    const { executionId, status, startedAt, endedAt } = call;
    const parent = this.#open.get(executionId)?.span.spanContext() ?? this.#ended.get(executionId);
    const span = this.#start(describeModelCall(call), SpanKind.CLIENT, startedAt, parent);
    if (status === undefined || status >= 400) markFailed(span, String(status ?? 'no_response'));
    span.end(new Date(endedAt));
  }

  /** Does nothing if its span has ended, as it has after a suspension. */
  left(executionId: string): void {
    this.#end(executionId, 'left', new Date());
  }

  close(): void {
    for (const id of this.#open.keys()) this.#end(id, 'suspended', new Date());
  }

  #start(
    { name, attributes }: SpanDescription,
    kind: SpanKind,
    time: string | number,
    parent?: SpanContext,
  ): Span {
    const context = parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    return this.#tracer.startSpan(name, { kind, attributes, startTime: new Date(time) }, context);
  }

  #begin(tenant: string, execution: Execution, time: string): OpenExecution {
    const open: OpenExecution = this.#open.get(execution.id) ?? {
      span: this.#start(describeExecution(tenant, execution), SpanKind.INTERNAL, time),
      tools: new Map(),
    };
    this.#open.set(execution.id, open);
    return open;
  }

  #beginTool({ executionId, time, data }: ExecutionEvent<'tool.started'>): void {
    const open = this.#open.get(executionId);
    if (!open || open.tools.has(data.callId)) return;
    const parent = open.tools.get(data.parentCallId ?? '') ?? open.span;
    open.tools.set(
      data.callId,
      this.#start(describeTool(data), SpanKind.INTERNAL, time, parent.spanContext()),
    );
  }

  #endTool({ executionId, time, data }: ExecutionEvent<'tool.completed'>): void {
    const tools = this.#open.get(executionId)?.tools;
    const span = tools?.get(data.callId);
    if (!span) return;
    tools?.delete(data.callId);
    if (data.status === 'failed') markFailed(span, 'tool_error');
    span.setAttribute('harness.tool.status', data.status).end(new Date(time));
  }

  #beginCommand(
    tenant: string,
    execution: Execution,
    event: ExecutionEvent<'setup.started' | 'check.started'>,
  ): void {
    const open = this.#begin(tenant, execution, event.time);
    open.command = this.#start(
      describeCommand(event),
      SpanKind.INTERNAL,
      event.time,
      open.span.spanContext(),
    );
  }

  #endCommand({ executionId, time, data }: ExecutionEvent<'setup.completed' | 'check.completed'>): void {
    const open = this.#open.get(executionId);
    if (!open?.command) return;
    if (data.exitCode !== 0) markFailed(open.command, 'command_failed');
    open.command.setAttributes({ 'process.exit.code': data.exitCode ?? undefined }).end(new Date(time));
    open.command = undefined;
  }

  /** At its delivery, since any node may have received it, and only this one has the span. */
  #noteSteer({ executionId, time, data }: ExecutionEvent<'input.delivered'>): void {
    const attributes = { 'harness.input.id': data.inputId };
    this.#open.get(executionId)?.span.addEvent('harness.input.delivered', attributes, new Date(time));
  }

  /** One that has no open span, because a crash took it or it never left the queue, gets one from its record. */
  #finish(tenant: string, execution: Execution, time: Date): void {
    const { span } = this.#begin(tenant, execution, execution.startedAt ?? execution.createdAt);
    const { name, attributes } = describeExecution(tenant, execution);
    // A fallback may have taken it over.
    span.updateName(name).setAttributes({ ...attributes, ...usageAttributes(execution.usage) });
    if (execution.error) markFailed(span, execution.error.code);
    this.#end(execution.id, execution.state, time);
  }

  #end(id: string, outcome: string, time: Date): void {
    const open = this.#open.get(id);
    if (!open) return;
    this.#open.delete(id);
    for (const tool of open.tools.values()) tool.end(time);
    open.command?.end(time);
    open.span.setAttribute('harness.execution.outcome', outcome).end(time);
    this.#ended.set(id, open.span.spanContext());
    if (this.#ended.size > ENDED_KEPT) this.#ended.delete(this.#ended.keys().next().value as string);
  }
}

/** With no message, which may quote a prompt or an output. */
function markFailed(span: Span, type: string): void {
  span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
}
