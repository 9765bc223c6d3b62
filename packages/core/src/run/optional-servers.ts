import type { EventData } from '@harness-runtime/protocol';
import { messageOf } from '../errors.ts';
import type { Opening, SessionLease } from '../session-pool.ts';

/** Only the harness contacts a server, so one that is down costs another start of the harness in each turn. */
export async function openWithoutFailingServers(
  opening: Opening,
  acquire: (opening: Opening) => Promise<SessionLease>,
): Promise<{ lease: SessionLease; leftOut: EventData<'notice'>[] }> {
  try {
    return { lease: await acquire(opening), leftOut: [] };
  } catch (error) {
    const { config, signal } = opening;
    const name = /MCP server "?([\w-]+)/.exec(messageOf(error))?.[1] ?? '';
    const { [name]: failed, ...mcpServers } = config.mcpServers ?? {};
    if (signal.aborted || !failed || !config.additions?.optionalServers.includes(name)) throw error;
    const rest = { ...opening, config: { ...config, mcpServers } };
    const { lease, leftOut } = await openWithoutFailingServers(rest, acquire);
    const message = `${messageOf(error)} The task goes on without it.`;
    return { lease, leftOut: [{ code: 'MCP_SERVER_UNAVAILABLE', message }, ...leftOut] };
  }
}
