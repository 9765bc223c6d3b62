import { AlertDialog, Button, Flex } from '@radix-ui/themes';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ErrorState } from '../../shared/index.ts';

interface ConfirmProps {
  verb: string;
  what: string;
  consequence: string;
  onConfirm(): unknown;
}

export function Confirm({ verb, what, consequence, onConfirm }: ConfirmProps): ReactNode {
  const [open, setOpen] = useState(false);
  const act = useMutation({ mutationFn: async () => onConfirm(), onSuccess: () => setOpen(false) });
  return (
    <AlertDialog.Root open={open} onOpenChange={setOpen}>
      <AlertDialog.Trigger>
        <Button type="button" variant="soft" color="red" aria-label={`${verb} ${what}`} onClick={act.reset}>
          {verb}
        </Button>
      </AlertDialog.Trigger>
      <AlertDialog.Content maxWidth="440px" className="settings">
        <AlertDialog.Title>
          {verb} {what}?
        </AlertDialog.Title>
        <AlertDialog.Description size="2" mb="3">
          {consequence}
        </AlertDialog.Description>
        {act.error && <ErrorState error={act.error} />}
        <Flex gap="3" justify="end" mt="4">
          <AlertDialog.Cancel>
            <Button variant="soft" color="gray">
              Cancel
            </Button>
          </AlertDialog.Cancel>
          <Button color="red" highContrast loading={act.isPending} onClick={() => act.mutate()}>
            {verb}
          </Button>
        </Flex>
      </AlertDialog.Content>
    </AlertDialog.Root>
  );
}
