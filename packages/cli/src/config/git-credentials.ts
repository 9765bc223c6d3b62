import type { DeploymentOptions } from '@harness-runtime/deployment';
import type { NoKeys } from '@harness-runtime/protocol/internal';
import { keyIn } from './endpoints.ts';
import type { ConfigSource } from './read-file.ts';

export function gitCredentialsOf(source: ConfigSource): DeploymentOptions['gitCredentials'] {
  const { content, refuse } = source;
  const written = content.git?.credentials ?? {};
  for (const [tenant, { gitCredentials = [] }] of Object.entries(content.tenants?.grants ?? {})) {
    const at = gitCredentials.findIndex((name) => !Object.hasOwn(written, name));
    if (at >= 0)
      refuse(
        ['tenants', 'grants', tenant, 'gitCredentials', at],
        `must be a name under git.credentials (defined: ${Object.keys(written).join(', ') || 'none'})`,
      );
  }
  const all = Object.entries(written).map(
    ([name, { url, username = 'x-access-token', passwordEnv, ...unread }]) => {
      unread satisfies NoKeys;
      return [
        name,
        { url, username, password: keyIn(passwordEnv, source, ['git', 'credentials', name], 'passwordEnv') },
      ];
    },
  );
  return Object.fromEntries(all);
}
