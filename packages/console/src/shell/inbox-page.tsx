import type { Action } from '@harness-runtime/sdk';
import { Link as TextLink } from '@radix-ui/themes';
import { useQuery } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ActionCard, Empty, ErrorState, Loading, Page, useClient } from '../shared/index.ts';
import { taskOf } from '../shared/task-of.ts';
import { usePendingActions } from './pending-actions.ts';

export function InboxPage(): ReactNode {
  const { data: actions, error, isPending, refetch } = usePendingActions();
  return (
    <Page title="Inbox" description="What agents are waiting for, oldest first.">
      {isPending && <Loading />}
      {error && <ErrorState error={error} onRetry={refetch} />}
      {actions?.length === 0 && !error && (
        <Empty icon={<CheckCheck size={28} />} title="Nothing is waiting for you">
          Approvals and questions from every conversation appear here.
        </Empty>
      )}
      {actions?.map((action) => (
        <ActionCard key={action.id} action={action} context={<Source action={action} />} />
      ))}
    </Page>
  );
}

function Source({ action: { executionId } }: { action: Action }): ReactNode {
  const client = useClient();
  const { data: execution } = useQuery({
    queryKey: ['inbox-source', executionId],
    queryFn: () => client.getExecution(executionId),
    staleTime: Infinity,
  });
  if (!execution) return null;
  return (
    <TextLink asChild underline="always">
      <Link href={`/conversations/${execution.conversationId}`}>
        {execution.providerId}: {taskOf(execution) || 'open the conversation'}
      </Link>
    </TextLink>
  );
}
