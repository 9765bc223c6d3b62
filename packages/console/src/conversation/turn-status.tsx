import type { ExecutionState } from '@harness-runtime/protocol';
import { currentChoiceOf } from '@harness-runtime/protocol/internal';
import type { Execution } from '@harness-runtime/sdk';
import { Badge, Callout, Flex, Spinner, Text } from '@radix-ui/themes';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { between, describeUsage } from '../shared/figures.ts';
import { ActionCard } from '../shared/index.ts';
import { LongText } from './folded.tsx';
import type { ExecutionViewState } from './follower.ts';

const STATES = {
  queued: ['gray', 'Queued'],
  starting: ['indigo', 'Starting'],
  running: ['indigo', 'Working'],
  awaiting_approval: ['amber', 'Waiting for approval'],
  awaiting_input: ['amber', 'Waiting for an answer'],
  cancelling: ['gray', 'Stopping'],
  succeeded: ['green', 'Succeeded'],
  failed: ['red', 'Failed'],
  cancelled: ['gray', 'Stopped'],
} as const;

export function StateBadge({ state }: { state: ExecutionState }): ReactNode {
  const [color, label] = STATES[state];
  return (
    <Badge color={color} highContrast>
      {(color === 'indigo' || state === 'cancelling') && <Spinner size="1" />}
      {label}
    </Badge>
  );
}

/** How a turn stands or ended, and what it used. `children` are its buttons. */
export function TurnStatus({
  execution,
  children,
}: {
  execution: Execution;
  children?: ReactNode;
}): ReactNode {
  const { state, providerId, createdAt, endedAt, usage, error, result, rewoundAt, check } = execution;
  const facts = [
    providerId,
    currentChoiceOf(execution).model,
    currentChoiceOf(execution).endpoint,
    endedAt && between(createdAt, endedAt),
    check && `check ${check.attempts} ${check.passed ? 'passed' : 'failed'}`,
    (usage || endedAt) && describeUsage([usage]),
  ];
  return (
    <Flex direction="column" gap="2" className="turn-status" data-state={state}>
      {result !== undefined && <LongText text={JSON.stringify(result, null, 2)} />}
      {error && (
        <Callout.Root color="red" size="1" highContrast>
          <Callout.Icon>
            <CircleAlert size={16} />
          </Callout.Icon>
          <Callout.Text className="plain">
            {error.message} <code>{error.code}</code>
          </Callout.Text>
        </Callout.Root>
      )}
      <Flex align="center" gapX="3" gapY="1" wrap="wrap">
        <StateBadge state={state} />
        {rewoundAt && (
          <Badge color="gray" highContrast title="The conversation was put back to before this turn">
            Rewound
          </Badge>
        )}
        <Text size="1" color="gray" className="wrap">
          {facts.filter(Boolean).join(' · ')}
        </Text>
        {children}
      </Flex>
    </Flex>
  );
}

export function Reconnecting(): ReactNode {
  return (
    <Flex role="status" align="center" justify="center" gap="2" className="reconnecting">
      <Spinner size="1" /> Reconnecting… Nothing will be missed.
    </Flex>
  );
}

/** These stay outside the list, in view and with what was typed in them, wherever the reader scrolls. */
export function PendingActions({ view }: { view: ExecutionViewState | undefined }): ReactNode {
  if (!view?.pendingActions.length) return null;
  return (
    <div className="pending-actions">
      {view.pendingActions.map((action) => (
        <ActionCard key={action.id} action={action} />
      ))}
    </div>
  );
}
