import { Flex, Select } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { Empty, ErrorState, Loading } from '../shared/index.ts';
import { taskOf } from '../shared/task-of.ts';
import { RawEvents } from './raw-events.tsx';
import { Timeline } from './timeline.tsx';
import type { Turn } from './use-turns.ts';

interface TurnDetailsProps {
  tab: 'timeline' | 'events';
  turns: Turn[];
  /** The newest turn whose log is read, if absent. */
  executionId: string | undefined;
  onPick(executionId: string): void;
}

/** The timeline or the raw events of one turn. */
export function TurnDetails({ tab, turns, executionId, onPick }: TurnDetailsProps): ReactNode {
  const turn =
    turns.find(({ execution }) => execution.id === executionId) ??
    turns.findLast(({ view }) => view) ??
    turns.at(-1);
  if (!turn) return <Empty title="Nothing has run here yet">Send a task in the chat.</Empty>;
  return (
    <>
      <Flex px="4" pt="4" pb="2">
        <Select.Root value={turn.execution.id} onValueChange={onPick}>
          <Select.Trigger aria-label="Turn" className="turn-picker" />
          <Select.Content position="popper">
            {turns.map(({ execution }) => (
              <Select.Item key={execution.id} value={execution.id}>
                {execution.providerId}: {taskOf(execution).slice(0, 40)}
              </Select.Item>
            ))}
          </Select.Content>
        </Select.Root>
      </Flex>
      <Details key={turn.execution.id} tab={tab} turn={turn} />
    </>
  );
}

function Details({
  tab,
  turn: { execution, view },
}: {
  tab: TurnDetailsProps['tab'];
  turn: Turn;
}): ReactNode {
  if (view?.status === 'failed') {
    return (
      <div className="panel">
        <ErrorState error={view.error} onRetry={view.retry} />
      </div>
    );
  }
  if (!view && execution.state === 'queued') return <Empty title="This turn waits for the one before it" />;
  if (!view?.execution) return <Loading />;
  if (tab === 'events') return <RawEvents events={view.events} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
    <section className="panel" aria-label="Timeline" tabIndex={0}>
      <Timeline view={view} />
    </section>
  );
}
