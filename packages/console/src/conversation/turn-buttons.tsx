import type { Execution } from '@harness-runtime/sdk';
import { Button, Text } from '@radix-ui/themes';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useClient } from '../shared/index.ts';

export function StopButton({
  executionId,
  isQueued,
}: {
  executionId: string;
  isQueued?: boolean;
}): ReactNode {
  const client = useClient();
  const queries = useQueryClient();
  const stop = useMutation({
    mutationFn: () => client.cancelExecution(executionId),
    onSuccess: () => queries.invalidateQueries({ queryKey: ['turns'] }),
  });
  const look = isQueued ? ({ size: '1', variant: 'ghost' } as const) : ({ variant: 'surface' } as const);
  return (
    <>
      <Failure error={stop.error} />
      <Button
        {...look}
        type="button"
        color="gray"
        highContrast
        loading={stop.isPending}
        onClick={() => stop.mutate()}
      >
        {!isQueued && <Square size={11} fill="currentColor" />}
        {isQueued ? 'Cancel' : 'Stop'}
      </Button>
    </>
  );
}

export function ForkButton({ execution: { id, conversationId } }: { execution: Execution }): ReactNode {
  const client = useClient();
  const queries = useQueryClient();
  const [, navigate] = useLocation();
  const fork = useMutation({
    mutationFn: () => client.forkConversation(conversationId, { executionId: id }),
    onSuccess: () => void queries.invalidateQueries({ queryKey: ['conversations'] }),
  });
  return (
    <>
      <Failure error={fork.error} />
      <Button
        size="1"
        variant="ghost"
        color="gray"
        title="Go on from here in a copy of the conversation and its files"
        loading={fork.isPending}
        onClick={() => fork.mutate(undefined, { onSuccess: (copy) => navigate(`/conversations/${copy.id}`) })}
      >
        Fork
      </Button>
    </>
  );
}

function Failure({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <Text role="alert" size="1" color="red" className="wrap">
      {error.message}
    </Text>
  );
}
