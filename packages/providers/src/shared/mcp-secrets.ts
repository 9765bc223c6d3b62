import type { McpServer } from '@harness-runtime/core';

export type McpServers = Record<string, McpServer>;

/** Shorter values, such as `1` or `-y`, occur in any text. */
const MIN_SECRET_LENGTH = 6;

/** For a harness's own error about a server, which may quote its address. */
export function withoutSecrets(text: string, servers: McpServers): string {
  return Object.values(servers)
    .flatMap(secretsOf)
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
}

function secretsOf(server: McpServer): string[] {
  if (server.type === 'stdio') return [...server.args, ...Object.values(server.env)];
  const headers = Object.values(server.headers).flatMap((value) => [value, ...value.split(' ')]);
  const url = URL.parse(server.url);
  const parts = url
    ? [url.username, url.password, url.pathname, url.search, ...url.searchParams.values()]
    : [];
  return [server.url, ...parts, ...headers];
}
