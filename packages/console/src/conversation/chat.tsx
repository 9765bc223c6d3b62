import { isTerminalState } from '@harness-runtime/sdk';
import { Button, Flex } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ErrorState, Loading } from '../shared/index.ts';
import { LiveList } from './live-list.tsx';
import { RowView } from './row-view.tsx';
import type { Row } from './rows.ts';
import { ForkButton, StopButton } from './turn-buttons.tsx';
import { TurnStatus } from './turn-status.tsx';
import type { Turn } from './use-turns.ts';

interface ChatProps {
  turns: Turn[];
  opening: ReactNode;
  /** The turn that the reader sent last, and so wants to see. */
  sentId: string | undefined;
}

/** All turns as one list: `opening`, then each turn's rows and its status. */
export function Chat({ turns, opening, sentId }: ChatProps): ReactNode {
  let total = 1;
  const segments = turns.map((turn) => {
    const { id, input } = turn.execution;
    const prompt: Row = { kind: 'prompt', input, key: `${id}:prompt`, depth: 0 };
    const rows = turn.view?.execution ? turn.view.rows : [prompt];
    const segment = { turn, rows, from: total, length: rows.length };
    total += rows.length + 1;
    return segment;
  });

  function itemAt(index: number): { turn?: Turn; row?: Row | undefined } {
    const segment = segments.findLast(({ from }) => from <= index);
    if (!segment) return {};
    const offset = index - segment.from;
    return { turn: segment.turn, row: offset < segment.length ? segment.rows[offset] : undefined };
  }

  function keyOf(index: number): string {
    const { turn, row } = itemAt(index);
    return row?.key ?? turn?.execution.id ?? 'opening';
  }

  return (
    <LiveList label="Transcript" count={total} keyOf={keyOf} followKey={sentId}>
      {(index) => {
        const { turn, row } = itemAt(index);
        if (row) return <RowView row={row} />;
        return <div className="row">{turn ? <TurnEnd turn={turn} /> : opening}</div>;
      }}
    </LiveList>
  );
}

function TurnEnd({ turn: { execution, view } }: { turn: Turn }): ReactNode {
  const { id, conversationId, state } = execution;
  if (view?.status === 'failed') return <ErrorState error={view.error} onRetry={view.retry} />;
  if (!view?.execution && state !== 'queued') return <Loading label="Loading this turn" />;
  const link = (tab: string, label: string): ReactNode => (
    <Button asChild size="1" variant="ghost" color="gray">
      <Link href={`/conversations/${conversationId}/${tab}/${id}`}>{label}</Link>
    </Button>
  );
  return (
    <TurnStatus execution={execution}>
      <Flex gap="4" align="center" ml="auto" px="2" minHeight="24px">
        {state === 'queued' && <StopButton executionId={id} isQueued />}
        {isTerminalState(state) && link('files', 'Changes')}
        {view && link('events', 'Raw events')}
        {isTerminalState(state) && <ForkButton execution={execution} />}
      </Flex>
    </TurnStatus>
  );
}
