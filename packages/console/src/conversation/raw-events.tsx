import type { ExecutionEvent } from '@harness-runtime/sdk';
import { Flex, Text, TextField } from '@radix-ui/themes';
import { type ReactNode, useState } from 'react';
import { count, duration } from '../shared/figures.ts';
import { Empty } from '../shared/index.ts';
import { Folded, LongText } from './folded.tsx';
import { LiveList } from './live-list.tsx';

const PREVIEW_LENGTH = 200;

export function RawEvents({ events: all }: { events: readonly ExecutionEvent[] }): ReactNode {
  const [filter, setFilter] = useState('');
  const wanted = filter.trim().toLowerCase();
  const events = wanted ? all.filter(({ type }) => type.includes(wanted)) : all;
  const start = Date.parse(all[0]?.time ?? '');
  return (
    <>
      <Flex align="center" gap="3" px="4" pb="2">
        <TextField.Root
          aria-label="Filter by type"
          placeholder="Filter by type"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <Text size="2" color="gray">
          {wanted && `${count(events.length)} of `}
          {count(all.length)} events
        </Text>
      </Flex>
      {events.length === 0 ? (
        <Empty title="No event has such a type" />
      ) : (
        <LiveList key={wanted} label="Events" from="start" count={events.length} keyOf={String}>
          {(index) => events[index] && <EventRow event={events[index]} start={start} />}
        </LiveList>
      )}
    </>
  );
}

function EventRow({ event, start }: { event: ExecutionEvent; start: number }): ReactNode {
  const summary = (
    <>
      <span className="aside">{event.sequence}</span>
      <code className="tool-name">{event.type}</code>
      <code className="subject">{JSON.stringify(event.data).slice(0, PREVIEW_LENGTH)}</code>
      <span className="aside">+{duration(Date.parse(event.time) - start)}</span>
    </>
  );
  return (
    <div className="event">
      <Folded id={event.id} summary={summary}>
        {() => <LongText text={JSON.stringify(event, null, 2)} />}
      </Folded>
    </div>
  );
}
