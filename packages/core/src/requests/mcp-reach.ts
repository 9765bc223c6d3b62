import { ProtocolError } from '@harness-runtime/protocol';
import type { Host, SessionHost } from '../ports/host.ts';
import type { Extensions } from './extensions.ts';

function urlsOf({ mcpServers = {} }: Extensions): { name: string; url: string }[] {
  return Object.entries(mcpServers).flatMap(([name, server]) =>
    server.type === 'stdio' ? [] : { name, url: server.url },
  );
}

/** Refuses an MCP server whose URL itself shows that the sandbox keeps harnesses from it. */
export function checkServerUrls({ sandbox }: Host, extensions: Extensions): void {
  for (const { name, url } of urlsOf(extensions)) {
    if (sandbox?.mayReach(url) !== false) continue;
    const setting = `config.mcpServers.${name}`;
    const message = `The sandbox's network rule keeps harnesses from the URL of ${setting}. Leave it out, or have the operator add its host and port to sandbox.network.`;
    throw new ProtocolError('CAPABILITY_UNSUPPORTED', message, { details: { setting } });
  }
}

/** The same once names are resolved, before the harness starts, which would not pass the reason on. */
export async function assertServersInReach(host: SessionHost, extensions: Extensions): Promise<void> {
  const checks = urlsOf(extensions).map(async ({ name, url }) => {
    const refusal = await host.refusalOf?.(url);
    if (!refusal) return;
    const message = `The MCP server ${JSON.stringify(name)} is out of reach. ${refusal}`;
    throw new ProtocolError('PROVIDER_ERROR', message, { details: { mcpServer: name } });
  });
  await Promise.all(checks);
}
