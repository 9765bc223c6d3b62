import { Button, Dialog, Flex, IconButton, Text } from '@radix-ui/themes';
import { useMutation } from '@tanstack/react-query';
import { LogOut, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { CopyButton, ErrorState, Loading, useCaller, useClient } from '../shared/index.ts';
import { baseUrl, signOut } from './sign-in.ts';
import { ThemeSwitch } from './theme.tsx';

export function Account(): ReactNode {
  const client = useClient();
  const { tenant, admin, via } = useCaller();
  const leave = useMutation({ mutationFn: () => signOut(client) });
  return (
    <>
      {leave.error && <ErrorState error={leave.error} />}
      <Flex align="center" gap="4" px="2" pt="3" pb="2">
        <Text size="1" color="gray" truncate mr="auto">
          {tenant}
          {admin && ' · admin'}
        </Text>
        <ThemeSwitch />
        {via === 'sign-in' && (
          <>
            <AnotherDevice />
            <IconButton
              variant="ghost"
              color="gray"
              aria-label="Sign out"
              title="Sign out"
              onClick={() => leave.mutate()}
            >
              <LogOut size={16} />
            </IconButton>
          </>
        )}
      </Flex>
    </>
  );
}

function AnotherDevice(): ReactNode {
  const client = useClient();
  const link = useMutation({ mutationFn: async () => baseUrl + (await client.createSignInLink()).path });
  const title = 'Sign in on another device';
  return (
    <Dialog.Root onOpenChange={(isOpen) => isOpen && link.mutate()}>
      <Dialog.Trigger>
        <IconButton variant="ghost" color="gray" aria-label={title} title={title}>
          <Smartphone size={16} />
        </IconButton>
      </Dialog.Trigger>
      <Dialog.Content maxWidth="480px">
        <Dialog.Title>{title}</Dialog.Title>
        <Dialog.Description size="2" mb="3">
          Whoever opens this link first, within 15 minutes, can do all that you can. The device must be able
          to reach this address.
        </Dialog.Description>
        {link.isPending && <Loading />}
        {link.error && <ErrorState error={link.error} onRetry={link.mutate} />}
        {link.data && <pre className="code">{link.data}</pre>}
        <Flex gap="2" mt="4" justify="end">
          {link.data && <CopyButton text={link.data}>Copy the link</CopyButton>}
          <Dialog.Close>
            <Button size="1">Done</Button>
          </Dialog.Close>
        </Flex>
      </Dialog.Content>
    </Dialog.Root>
  );
}
