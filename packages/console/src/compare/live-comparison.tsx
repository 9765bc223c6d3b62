import { isTerminalState } from '@harness-runtime/sdk';
import { Button, Flex, Heading, Text } from '@radix-ui/themes';
import { useMutation } from '@tanstack/react-query';
import { Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { ExecutionView, useExecutionView } from '../conversation/index.tsx';
import { ErrorState, Page, useClient } from '../shared/index.ts';
import { markOf, RefusalsSchema } from './comparison.ts';
import { type Column, Results } from './results.tsx';

/** A hook cannot be called in a loop, so each level follows one execution and hands it on. */
export function LiveComparison({ ids, columns = [] }: { ids: string[]; columns?: Column[] }): ReactNode {
  const id = ids[columns.length] as string;
  const view = useExecutionView(id);
  const { execution } = view;
  const label = execution
    ? (markOf(execution)?.label ?? execution.providerId)
    : `Candidate ${columns.length + 1}`;
  const followed = [...columns, { id, label, view }];
  return followed.length < ids.length ? (
    <LiveComparison ids={ids} columns={followed} />
  ) : (
    <Board columns={followed} />
  );
}

function Board({ columns }: { columns: Column[] }): ReactNode {
  const client = useClient();
  const [refusals] = useState(() => RefusalsSchema.safeParse(history.state).data ?? []);
  const stop = useMutation({
    mutationFn: (stopped: Column[]) => Promise.all(stopped.map(({ id }) => client.cancelExecution(id))),
  });
  const live = columns.filter(({ view: { execution } }) => execution && !isTerminalState(execution.state));
  const input = columns.find(({ view }) => view.execution)?.view.execution?.input;
  const actions = (
    <Flex gap="2">
      {live.length > 0 && (
        <Button
          color="red"
          variant="soft"
          highContrast
          loading={stop.isPending}
          onClick={() => stop.mutate(live)}
        >
          <Square size={10} fill="currentColor" /> Stop all
        </Button>
      )}
      <Button asChild variant="soft" color="gray" highContrast>
        <Link href="/compare">New comparison</Link>
      </Button>
    </Flex>
  );
  return (
    <Page wide title="Comparison" actions={actions}>
      {typeof input === 'string' && (
        <Text as="p" size="2" className="compare-task wrap">
          {input}
        </Text>
      )}
      {stop.error && <ErrorState error={stop.error} />}
      <div className="compare-columns">
        {columns.map((column) => (
          <section key={column.id} aria-label={column.label}>
            <header>
              <Heading as="h2" size="2" truncate>
                {column.label}
              </Heading>
              {live.includes(column) && (
                <Button
                  size="1"
                  variant="ghost"
                  color="gray"
                  highContrast
                  aria-label={`Stop ${column.label}`}
                  onClick={() => stop.mutate([column])}
                >
                  Stop
                </Button>
              )}
            </header>
            <ExecutionView view={column.view} label={`Transcript of ${column.label}`} />
          </section>
        ))}
      </div>
      <Results columns={columns} refusals={refusals} />
    </Page>
  );
}
