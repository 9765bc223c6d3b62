import {
  type Action,
  type EventData,
  type ExecutionEvent,
  isTerminalEvent,
  ProtocolError,
  type RuntimeApi,
  type Usage,
} from '@harness-runtime/protocol';

const PAGE_SIZE = 1000;

interface Call {
  name: string;
  parentCallId: string | undefined;
  completed: boolean;
  /** The event that began it, if it calls one of the front end's tools. */
  heldBack: ExecutionEvent<'tool.started'> | undefined;
}

/** What the server lets a front end act on. */
export interface Scope {
  conversationId: string;
  /** The names of the tools that it runs. A call of any other is not its to answer. */
  clientTools: readonly string[];
}

/**
 * Reads an execution in segments, for protocols whose stream ends when a person is asked. It keeps nothing between
 * requests: the client hands the cursor back, and the log up to there gives the rest.
 */
export class ExecutionReader {
  readonly executionId: string;
  /** Each field stands as it did after the event that was read last. */
  cursor = 0;
  usage: Usage | undefined;
  end: ExecutionEvent<'run.completed' | 'run.failed' | 'run.cancelled'> | undefined;
  readonly calls = new Map<string, Call>();
  /** The calls that have started a subagent. */
  readonly parentCallIds = new Set<string>();
  /** Those that the front end may answer. */
  readonly actions = new Map<string, Action>();
  /** The sequence of each action's `action.required`, by its id. */
  readonly raisedAt = new Map<string, number>();
  /** The text of each steer, by its id. */
  readonly steers = new Map<string, string>();
  /** The setup command that began last. */
  setupCommand: string | undefined;
  /** The length of each message and each piece of reasoning, by `idOf`. */
  readonly lengths = new Map<string, number>();
  readonly #api: RuntimeApi;
  readonly #clientTools: Scope['clientTools'];

  constructor(api: RuntimeApi, { clientTools }: Scope, executionId: string) {
    this.#api = api;
    this.#clientTools = clientTools;
    this.executionId = executionId;
  }

  /** The id and the cursor come from a client, so the execution must be of the conversation that it may use. */
  static async resume(
    api: RuntimeApi,
    scope: Scope,
    executionId: string,
    cursor: number,
  ): Promise<ExecutionReader> {
    if ((await api.getExecution(executionId)).conversationId !== scope.conversationId)
      throw new ProtocolError('NOT_FOUND', `This conversation has no execution ${executionId}.`);
    const reader = new ExecutionReader(api, scope, executionId);
    for await (const _seen of reader.#readTo(cursor));
    return reader;
  }

  get pending(): Action[] {
    return [...this.actions.values()].filter(({ state }) => state === 'pending');
  }

  /** Ids of messages and calls are unique only in their execution, and a client holds a whole conversation. */
  idOf(kind: string, id: string): string {
    return `${this.executionId}:${kind}:${id}`;
  }

  /** Ends after the terminal event, or once it has caught up with an execution that waits for an answer. */
  async *read(signal: AbortSignal): AsyncGenerator<ExecutionEvent, void> {
    for (;;) {
      yield* this.#readTo((await this.#api.getExecution(this.executionId)).lastSequence);
      if (this.end || this.pending.length > 0) return;
      for await (const event of this.#api.streamEvents(this.executionId, { after: this.cursor, signal })) {
        yield this.#apply(event);
        if (event.type === 'action.required') break;
      }
      if (this.end) return;
    }
  }

  /** By pages, since a stream would wait for ever for a last event whose type it passes over. */
  async *#readTo(sequence: number): AsyncGenerator<ExecutionEvent, void> {
    while (this.cursor < sequence) {
      const { events } = await this.#api.listEvents(this.executionId, {
        after: this.cursor,
        limit: PAGE_SIZE,
      });
      if (events.length === 0) return;
      for (const event of events) {
        if (event.sequence > sequence) return;
        yield this.#apply(event);
      }
    }
  }

  #apply(event: ExecutionEvent): ExecutionEvent {
    const { type, data } = event;
    this.cursor = event.sequence;
    if ('parentCallId' in data && data.parentCallId) this.parentCallIds.add(data.parentCallId);
    if (type === 'output.text.delta' || type === 'output.reasoning.delta') {
      const id = this.idOf(type === 'output.text.delta' ? 'text' : 'reasoning', data.messageId);
      this.lengths.set(id, (this.lengths.get(id) ?? 0) + data.text.length);
    }
    if (type === 'setup.started') this.setupCommand = data.command;
    if (type === 'usage.updated') this.usage = data;
    if (type === 'input.received') this.steers.set(data.inputId, textOf(data.input));
    if (
      type === 'action.required' &&
      (data.kind !== 'tool' || this.#clientTools.includes(data.payload.name))
    ) {
      this.actions.set(data.id, data);
      this.raisedAt.set(data.id, event.sequence);
    }
    if (type === 'action.responded' || type === 'action.withdrawn') {
      const action = this.actions.get(data.actionId);
      const state = type === 'action.responded' ? 'responded' : 'withdrawn';
      const response = type === 'action.responded' ? data : undefined;
      if (action) this.actions.set(action.id, { ...action, state, response });
    }
    if (event.type === 'tool.started') {
      const { callId, name, kind, parentCallId } = event.data;
      const heldBack = kind === 'other' && this.#clientTools.includes(name) ? event : undefined;
      this.calls.set(callId, { name, parentCallId, completed: false, heldBack });
    }
    if (type === 'tool.completed') {
      const { name = '', heldBack } = this.calls.get(data.callId) ?? {};
      this.calls.set(data.callId, { name, parentCallId: data.parentCallId, completed: true, heldBack });
    }
    if (isTerminalEvent(event)) this.end = event as ExecutionReader['end'];
    return event;
  }
}

function textOf(input: EventData<'input.received'>['input']): string {
  if (typeof input === 'string') return input;
  return input.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');
}
