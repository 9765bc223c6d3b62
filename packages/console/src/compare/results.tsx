import { type Execution, isTerminalState } from '@harness-runtime/sdk';
import { Badge, Flex, Spinner, Table, Text, Link as TextLink } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ExecutionViewState } from '../conversation/index.tsx';
import { StateBadge } from '../conversation/turn-status.tsx';
import { usePatch } from '../files/index.tsx';
import { between, count, dollars } from '../shared/figures.ts';
import type { Refusal } from './comparison.ts';

const FIGURES = ['Time', 'Tokens in', 'Tokens out', 'Cost', 'Tool calls', 'Changed files'];
export interface Column {
  id: string;
  label: string;
  view: ExecutionViewState;
}

export function Results({ columns, refusals }: { columns: Column[]; refusals: Refusal[] }): ReactNode {
  return (
    <Table.Root variant="surface" className="compare-results">
      <Table.Header>
        <Table.Row>
          <Table.ColumnHeaderCell>Candidate</Table.ColumnHeaderCell>
          <Table.ColumnHeaderCell>Outcome</Table.ColumnHeaderCell>
          {FIGURES.map((name) => (
            <Table.ColumnHeaderCell key={name} justify="end">
              {name}
            </Table.ColumnHeaderCell>
          ))}
          <Table.ColumnHeaderCell>Open</Table.ColumnHeaderCell>
        </Table.Row>
      </Table.Header>
      <Table.Body>
        {columns.map((column) => (
          <ResultRow key={column.id} {...column} />
        ))}
        {refusals.map(({ label, message }) => (
          <Table.Row key={label}>
            <Table.RowHeaderCell>{label}</Table.RowHeaderCell>
            <Table.Cell data-name="Outcome">
              <Badge color="red" highContrast>
                Refused
              </Badge>
            </Table.Cell>
            <Table.Cell colSpan={FIGURES.length + 1} className="wrap">
              {message}
            </Table.Cell>
          </Table.Row>
        ))}
      </Table.Body>
    </Table.Root>
  );
}

function ResultRow({ label, view: { execution, events, toolCalls, status } }: Column): ReactNode {
  const { usage, endedAt } = execution ?? {};
  const hasEnded = execution !== undefined && isTerminalState(execution.state);
  const beganAt = events.find(({ type }) => type === 'run.starting')?.time;
  const figures = [
    beganAt && endedAt && between(beganAt, endedAt),
    usage && count(usage.inputTokens),
    usage && count(usage.outputTokens),
    usage?.costUsd === undefined ? undefined : dollars(usage.costUsd),
    execution && count(toolCalls),
    hasEnded ? <ChangedFiles key="files" executionId={execution.id} /> : undefined,
  ];
  const absent = <Text color="gray">{hasEnded || status === 'failed' ? 'unknown' : 'not yet'}</Text>;
  return (
    <Table.Row>
      <Table.RowHeaderCell>{label}</Table.RowHeaderCell>
      <Table.Cell data-name="Outcome">
        {execution ? <StateBadge state={execution.state} /> : absent}
      </Table.Cell>
      {FIGURES.map((name, at) => (
        <Table.Cell key={name} justify="end" data-name={name}>
          {figures[at] ?? absent}
        </Table.Cell>
      ))}
      <Table.Cell>{execution && <Links execution={execution} label={label} />}</Table.Cell>
    </Table.Row>
  );
}

/** Artifacts say nothing of deleted files, so the patch is counted. */
function ChangedFiles({ executionId }: { executionId: string }): ReactNode {
  const { data, isPending } = usePatch(executionId);
  if (isPending) return <Spinner />;
  if (!data) return <Text color="gray">unknown</Text>;
  return `${data.cut ? 'at least ' : ''}${count(new Set(data.files.map(({ path }) => path)).size)}`;
}

function Links({
  execution: { id, conversationId, state },
  label,
}: {
  execution: Execution;
  label: string;
}): ReactNode {
  return (
    <Flex gap="3">
      <TextLink asChild aria-label={`Conversation of ${label}`}>
        <Link href={`/conversations/${conversationId}`}>Conversation</Link>
      </TextLink>
      {isTerminalState(state) && (
        <TextLink asChild aria-label={`Patch of ${label}`}>
          <Link href={`/conversations/${conversationId}/files/${id}`}>Patch</Link>
        </TextLink>
      )}
    </Flex>
  );
}
