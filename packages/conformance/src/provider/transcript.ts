import type {
  EventData,
  EventType,
  Execution,
  ExecutionEvent,
  ExecutionState,
  Json,
  ToolCall,
  ToolKind,
} from '@harness-runtime/protocol';
import { check } from '../check.ts';

type Call = EventData<'tool.started'> & Partial<EventData<'tool.completed'>>;

/** An execution that has ended, with the events that its stream gave. */
export class Transcript {
  readonly execution: Execution;
  readonly events: ExecutionEvent[];

  constructor(execution: Execution, events: ExecutionEvent[]) {
    this.execution = execution;
    this.events = events;
  }

  all<Type extends EventType>(type: Type): EventData<Type>[] {
    return this.events.filter((event) => event.type === type).map(({ data }) => data as EventData<Type>);
  }

  joined(type: 'output.text.delta' | 'output.reasoning.delta'): string {
    return this.all(type)
      .map(({ text }) => text)
      .join('');
  }

  notices(code: string): EventData<'notice'>[] {
    return this.all('notice').filter((notice) => notice.code === code);
  }

  /** The one call of this kind, with its outcome. */
  onlyCall(kind: ToolKind): Call {
    const started = this.all('tool.started');
    const [call, another] = started.filter((each) => each.kind === kind);
    check(call && !another, `exactly one tool call of kind ${kind}`, started);
    return { ...call, ...this.all('tool.completed').find(({ callId }) => callId === call.callId) };
  }

  checkState(wanted: ExecutionState): void {
    const { state, error, finalOutput } = this.execution;
    check(state === wanted, `the execution to end as ${wanted}`, { state, error, finalOutput });
  }
}

export function inputField({ input }: ToolCall, name: string): Json | undefined {
  return typeof input === 'object' && input !== null && !Array.isArray(input) ? input[name] : undefined;
}
