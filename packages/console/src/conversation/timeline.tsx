import './timeline.css';
import { Flex, Heading, Text } from '@radix-ui/themes';
import { Fragment, type ReactNode, useEffect, useState } from 'react';
import { duration } from '../shared/figures.ts';
import { Exact } from '../shared/index.ts';
import type { ExecutionViewState } from './follower.ts';
import type { ToolContent } from './rows.ts';
import type { Phase, Span } from './time-spent.ts';
import { subjectOf } from './tool-row.tsx';

const PHASES: Record<Phase, string> = {
  queue: 'Queue',
  start: 'Start',
  model: 'Model',
  tools: 'Tools',
  person: 'Waiting for a person',
  stop: 'Stopping',
};
const COLUMNS = 600;
const LONGEST_CALLS = 5;

export function Timeline({ view }: { view: ExecutionViewState }): ReactNode {
  const now = useClock(view.status === 'live');
  const last = view.spans.at(-1);
  const from = view.spans[0]?.from ?? 0;
  const spans = last && now ? view.spans.with(-1, { ...last, to: Math.max(last.to, now) }) : view.spans;
  const total = (spans.at(-1)?.to ?? from) - from;
  const byPhase = Map.groupBy(spans, ({ phase }) => phase);
  const calls = view.rows
    .filter((row) => row.kind === 'tool')
    .map((row) => ({ row, ms: lengthOf(row) }))
    .filter(({ ms }) => ms > 0)
    .sort((a, b) => b.ms - a.ms)
    .slice(0, LONGEST_CALLS);

  return (
    <Flex direction="column" gap="3" className="timeline">
      <Heading as="h2" size="3">
        {duration(total)} {view.execution?.endedAt ? 'in all' : 'so far'}
      </Heading>
      <dl className="lanes">
        {(Object.keys(PHASES) as Phase[]).map((phase) => {
          const own = byPhase.get(phase) ?? [];
          if (phase === 'stop' && own.length === 0) return null;
          const ms = own.reduce((sum, span) => sum + span.to - span.from, 0);
          return (
            <div key={phase} data-phase={phase}>
              <dt>{PHASES[phase]}</dt>
              <dd className="lane">
                <svg viewBox={`0 0 ${COLUMNS} 1`} preserveAspectRatio="none" aria-hidden="true">
                  <path d={pathOf(own, from, total)} />
                </svg>
              </dd>
              <dd className="amount">
                {own.length === 0 ? 'none' : `${duration(ms)} · ${Math.round((100 * ms) / (total || 1))}%`}
              </dd>
            </div>
          );
        })}
      </dl>
      <Text as="p" size="1" color="gray">
        Model is the time with no tool running and nobody waited for, so it includes the harness’s own work.
      </Text>
      {calls.length > 0 && (
        <>
          <Heading as="h2" size="3" mt="3">
            Longest tool calls, waits included
          </Heading>
          <dl className="calls">
            {calls.map(({ row, ms }) => (
              <Fragment key={row.key}>
                <dt>
                  <Exact text={row.call.name} />{' '}
                  <code>
                    <Exact text={subjectOf(row.call)} />
                  </code>
                </dt>
                <dd className="amount">{duration(ms)}</dd>
              </Fragment>
            ))}
          </dl>
        </>
      )}
    </Flex>
  );
}

function lengthOf({ startedAt, endedAt = startedAt }: ToolContent): number {
  return Date.parse(endedAt) - Date.parse(startedAt);
}

/** One box for each column in which the phase had any time, so the drawing has a bounded size. */
function pathOf(spans: readonly Span[], start: number, total: number): string {
  const columnOf = (time: number): number => Math.min(COLUMNS - 1, ((time - start) * COLUMNS) / (total || 1));
  const used = new Uint8Array(COLUMNS);
  for (const { from, to } of spans) {
    if (to > from) used.fill(1, Math.floor(columnOf(from)), Math.floor(columnOf(to)) + 1);
  }
  const runs = used.join('').matchAll(/1+/g);
  return Array.from(runs, ({ index, 0: run }) => `M${index} 0h${run.length}v1H${index}z`).join('');
}

function useClock(isRunning: boolean): number | undefined {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!isRunning) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isRunning]);
  return isRunning ? now : undefined;
}
