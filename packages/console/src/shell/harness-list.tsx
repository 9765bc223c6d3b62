import type { ProviderStatus } from '@harness-runtime/protocol';
import { Badge, Code, Flex, Text } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { CopyButton, useCaller } from '../shared/index.ts';

export function HarnessList({ providers }: { providers: ProviderStatus[] }): ReactNode {
  const { admin } = useCaller();
  const installed = providers.filter(({ readiness }) => readiness.installed);
  const missing = providers.filter(({ readiness }) => !readiness.installed);
  return (
    <>
      {installed.length === 0 ? (
        <Text as="p" size="2" color="gray">
          This server has none installed.
        </Text>
      ) : (
        <Rows providers={installed} />
      )}
      {missing.length > 0 && (
        <details className="more" open={installed.length === 0}>
          <summary>{missing.length} that can be installed</summary>
          <Text as="p" size="2" color="gray" my="2">
            {admin
              ? "Run the command on the server's machine, then check again."
              : 'An admin of this server can install these.'}
          </Text>
          <Rows providers={missing} />
        </details>
      )}
    </>
  );
}

function Rows({ providers }: { providers: ProviderStatus[] }): ReactNode {
  const { admin } = useCaller();
  return (
    <ul className="rows">
      {providers.map(
        ({ id, name, readiness: { installed, authenticated, version, installHint, authHint } }) => (
          <li key={id}>
            <Text size="2" weight="medium">
              {name}{' '}
              {version && (
                <Text size="1" color="gray" weight="regular">
                  {version}
                </Text>
              )}
            </Text>
            {installed && (
              <Badge color={authenticated ? 'green' : 'amber'} highContrast>
                {authenticated ? 'Ready' : 'Needs a model'}
              </Badge>
            )}
            {admin && !installed && installHint && (
              <Flex
                align="center"
                justify="between"
                gap="2"
                minWidth="0"
                width={{ initial: '100%', sm: 'auto' }}
              >
                <Code size="2" color="gray" highContrast className="wrap">
                  {installHint}
                </Code>
                <CopyButton text={installHint} label={`Copy the command that installs ${name}`} />
              </Flex>
            )}
            {admin && installed && !authenticated && authHint && (
              <Text as="p" size="1" color="gray" className="wrap">
                {authHint}
              </Text>
            )}
          </li>
        ),
      )}
    </ul>
  );
}
