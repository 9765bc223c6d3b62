import { Button, Card, Code, Flex, Heading, Text, TextField } from '@radix-ui/themes';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { ConnectionContext } from '../shared/client.ts';
import { ErrorState, Loading } from '../shared/index.ts';
import { connect, signIn, signInWithKey, takeLinkSecret } from './sign-in.ts';

const queryKey = ['connection'];

export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const queries = useQueryClient();
  const recheck = (): void => void queries.invalidateQueries({ queryKey }, { cancelRefetch: false });
  const connection = useQuery({ queryKey, queryFn: () => connect(recheck), staleTime: Infinity });
  const { mutate, isPending, error } = useMutation({
    mutationFn: (attempt: () => Promise<void>) => attempt(),
    async onSuccess() {
      // What is cached may be another tenant's.
      queries.removeQueries({ predicate: (query) => query.queryKey[0] !== queryKey[0] });
      await queries.resetQueries({ queryKey });
    },
  });
  useEffect(() => {
    function followLink(): void {
      const secret = takeLinkSecret();
      if (secret) mutate(() => signIn(secret));
    }
    followLink();
    addEventListener('hashchange', followLink);
    return () => removeEventListener('hashchange', followLink);
  }, [mutate]);

  if (connection.data && !isPending)
    return <ConnectionContext value={connection.data}>{children}</ConnectionContext>;
  return (
    <Flex asChild align="center" justify="center" minHeight="100dvh" p="4">
      <main>
        {isPending || connection.isPending ? (
          <Loading label="Connecting" />
        ) : connection.error ? (
          <ErrorState error={connection.error} onRetry={connection.refetch} />
        ) : (
          <SignInForm error={error} onKey={(key) => mutate(() => signInWithKey(key))} />
        )}
      </main>
    </Flex>
  );
}

function SignInForm({ error, onKey }: { error: Error | null; onKey(key: string): void }): ReactNode {
  return (
    <Card size="4">
      <Flex asChild direction="column" gap="4" maxWidth="360px">
        <form action={(form) => onKey(String(form.get('key')).trim())}>
          <img src="icon.svg" alt="" width={36} height={36} />
          <Heading size="5">Sign in to Harness Runtime</Heading>
          {error && <ErrorState error={error} />}
          <Text as="p" size="2">
            Open the link that <Code highContrast>harness serve</Code> printed, or run{' '}
            <Code highContrast>harness console</Code> for a new one.
          </Text>
          <Text as="label" size="2" weight="medium">
            Or paste an API key
            <TextField.Root name="key" type="password" autoComplete="off" required mt="1" size="3" />
          </Text>
          <Button size="3">Sign in</Button>
        </form>
      </Flex>
    </Card>
  );
}
