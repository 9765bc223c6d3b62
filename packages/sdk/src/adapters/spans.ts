import type { ExecutionEvent } from '@harness-runtime/protocol';
import { withoutClientCalls } from './client-calls.ts';
import type { ExecutionReader } from './execution-reader.ts';

/** A run of text or reasoning, which both protocols want opened and closed within one stream. */
export interface Span {
  id: string;
  kind: 'text' | 'reasoning';
  parentCallId: string | undefined;
}

export type SpanStep =
  { type: 'span.start' | 'span.end'; span: Span } | { type: 'span.delta'; span: Span; text: string };

const ENDS_REASONING = new Set([
  'output.text.delta',
  'output.reasoning.delta',
  'tool.started',
  'check.started',
]);

/** The reader's next segment, with text and reasoning as spans. A span that the segment cuts opens again in the next. */
export async function* readWithSpans(
  reader: ExecutionReader,
  signal: AbortSignal,
): AsyncGenerator<SpanStep | ExecutionEvent, void> {
  const open = new Map<string, Span>();
  function* close(isOver: (span: Span) => boolean): Generator<SpanStep> {
    for (const span of [...open.values()].filter(isOver)) {
      open.delete(span.id);
      yield { type: 'span.end', span };
    }
  }

  for await (const event of withoutClientCalls(reader, reader.read(signal))) {
    const { type, data } = event;
    const parentCallId = 'parentCallId' in data ? data.parentCallId : undefined;
    const kind = type === 'output.reasoning.delta' ? 'reasoning' : 'text';
    const id = 'messageId' in data ? reader.idOf(kind, data.messageId) : '';
    // Reasoning has no closing event, so it ends when the same agent does something else.
    if (ENDS_REASONING.has(type))
      yield* close(
        (span) => span.kind === 'reasoning' && span.parentCallId === parentCallId && span.id !== id,
      );
    if (type === 'tool.completed') yield* close((span) => span.parentCallId === data.callId);

    if (type === 'output.text.done') yield* close((span) => span.id === id);
    else if (type === 'output.text.delta' || type === 'output.reasoning.delta') {
      const span = open.get(id) ?? { id, kind, parentCallId };
      if (!open.has(id)) yield { type: 'span.start', span };
      open.set(id, span);
      yield { type: 'span.delta', span, text: data.text };
    } else yield event;
  }
  yield* close(() => true);
}
