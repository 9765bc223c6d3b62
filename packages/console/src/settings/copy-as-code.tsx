import { Button, Dialog, Tabs } from '@radix-ui/themes';
import { Code } from 'lucide-react';
import type { ReactNode } from 'react';
import { Copyable } from './parts/copyable.tsx';
import { asCurl, asTypeScript, type CodeRequest } from './request-code.ts';

const LANGUAGES = { curl: asCurl, TypeScript: asTypeScript };

/** `children` is the button that opens it, in place of the usual one. */
export function CopyAsCode({ request, children }: { request: CodeRequest; children?: ReactNode }): ReactNode {
  return (
    <Dialog.Root>
      <Dialog.Trigger>
        {children ?? (
          <Button type="button" variant="soft" color="gray" aria-label="Copy as code">
            <Code size={14} aria-hidden /> Code
          </Button>
        )}
      </Dialog.Trigger>
      <Dialog.Content maxWidth="720px">
        <Dialog.Title>Copy as code</Dialog.Title>
        <Dialog.Description size="2" color="gray">
          Set HARNESS_API_KEY to a key of this tenant first. No key is copied.
        </Dialog.Description>
        <Listings request={request} />
      </Dialog.Content>
    </Dialog.Root>
  );
}

function Listings({ request }: { request: CodeRequest }): ReactNode {
  return (
    <Tabs.Root defaultValue="curl">
      <Tabs.List my="3">
        {Object.keys(LANGUAGES).map((language) => (
          <Tabs.Trigger key={language} value={language}>
            {language}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {Object.entries(LANGUAGES).map(([language, write]) => (
        <Tabs.Content key={language} value={language}>
          <Copyable text={write(request, location.origin)}>
            <Dialog.Close>
              <Button>Done</Button>
            </Dialog.Close>
          </Copyable>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
