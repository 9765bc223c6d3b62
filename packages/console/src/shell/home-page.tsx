import type { ProviderStatus } from '@harness-runtime/protocol';
import { Badge, Button, Card, Flex, Heading, Text } from '@radix-ui/themes';
import { ArrowRight, Check, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ErrorState, Loading, Page } from '../shared/index.ts';
import { isReady, useTargets } from '../shared/use-targets.ts';
import { EndpointStep } from './endpoint-step.tsx';
import { HarnessList } from './harness-list.tsx';

export function HomePage(): ReactNode {
  const { data, error, isPending, isFetching, refetch } = useTargets();
  const providers = data?.providers ?? [];
  const harnesses = providers.filter(({ id }) => id !== 'mock');
  const ready = harnesses.filter(isReady);
  const recheck = (
    <Button variant="soft" color="gray" disabled={isFetching} onClick={() => refetch()}>
      <RefreshCw size={14} /> Check again
    </Button>
  );
  return (
    <Page
      title="Get started"
      description="Give a task to any agent harness, watch it work, and approve what it does."
      actions={recheck}
    >
      <Step number={1} title="Have a harness" isDone={harnesses.some(({ readiness }) => readiness.installed)}>
        {isPending && <Loading label="Looking for harnesses" />}
        {error && <ErrorState error={error} onRetry={refetch} />}
        {data && <HarnessList providers={harnesses} />}
      </Step>
      <Step number={2} title="Connect a model" isDone={ready.length > 0}>
        <EndpointStep />
      </Step>
      <Step number={3} title="Run a task">
        {data ? (
          <FirstTask ready={ready} hasMock={harnesses.length < providers.length} />
        ) : (
          <Text as="p" size="2" color="gray">
            The harnesses that are ready will show here.
          </Text>
        )}
      </Step>
    </Page>
  );
}

interface StepProps {
  number: number;
  title: string;
  isDone?: boolean;
  children: ReactNode;
}

function Step({ number, title, isDone, children }: StepProps): ReactNode {
  return (
    <Card asChild size="3">
      <section aria-label={title}>
        <Flex direction="column" gap="3">
          <Flex align="center" gap="3">
            <Badge
              className="step-number"
              size="2"
              radius="full"
              color={isDone ? 'green' : 'gray'}
              highContrast
            >
              {isDone ? <Check size={14} role="img" aria-label="Done" /> : number}
            </Badge>
            <Heading as="h2" size="4">
              {title}
            </Heading>
          </Flex>
          {children}
        </Flex>
      </section>
    </Card>
  );
}

function FirstTask({ ready, hasMock }: { ready: ProviderStatus[]; hasMock: boolean }): ReactNode {
  const choices = ready.length === 0 && hasMock ? [{ id: 'mock', name: 'the mock' }] : ready.slice(0, 4);
  return (
    <>
      <Text as="p" size="2" color="gray">
        {ready.length > 0
          ? 'The agent gets a workspace of its own, and asks before it runs a command or changes a file.'
          : `No harness is ready yet.${hasMock ? ' The mock needs no model, and repeats what you send.' : ''}`}
      </Text>
      <Flex gap="2" wrap="wrap">
        {choices.map(({ id, name }, index) => (
          <Button key={id} asChild variant={index === 0 ? 'solid' : 'soft'}>
            <Link href="/new" state={{ target: `provider:${id}` }}>
              Start with {name} <ArrowRight size={14} />
            </Link>
          </Button>
        ))}
      </Flex>
    </>
  );
}
