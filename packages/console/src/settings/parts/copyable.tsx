import { Button, Flex } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { CopyButton } from '../../shared/index.ts';
import { Modal } from './form.tsx';

export function Copyable({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <>
      <pre className="code">{text}</pre>
      <Flex gap="3" align="center" justify="between" mt="4">
        <CopyButton text={text}>Copy</CopyButton>
        {children}
      </Flex>
    </>
  );
}

interface SecretProps {
  title: string;
  use: string;
  secret: string;
  onDone(): void;
}

export function SecretOnce({ title, use, secret, onDone }: SecretProps): ReactNode {
  return (
    <Modal title={title} description={`Copy it now: it is never shown again. ${use}`}>
      <Copyable text={secret}>
        <Button onClick={onDone}>Done</Button>
      </Copyable>
    </Modal>
  );
}
