import { z } from 'zod';
import type { WrittenFile } from '../written-file.ts';

const Names = z.array(z.string()).optional().catch(undefined);
const Switches = z.record(z.string(), z.unknown()).optional().catch(undefined);

/** The settings beside the servers with which Gemini CLI and OpenCode turn servers and tools off. */
const RestrictionsSchema = z.object({
  mcp: z.object({ allowed: Names, excluded: Names }).optional().catch(undefined),
  allowMCPServers: Names,
  excludeMCPServers: Names,
  tools: Switches,
  permission: Switches,
});

export interface Restrictions {
  excludes(server: string): boolean;
  /** Patterns for the server's tools that are turned off. */
  disabledTools(server: string): string[];
}

export function readRestrictions(file: WrittenFile<unknown>): Restrictions {
  const { mcp, allowMCPServers, excludeMCPServers, tools, permission } = RestrictionsSchema.parse(
    file.content,
  );
  const allowed = mcp?.allowed ?? allowMCPServers ?? [];
  const excluded = mcp?.excluded ?? excludeMCPServers ?? [];
  const patterns = Object.entries({ ...tools, ...permission })
    .filter(([, value]) => value === false || value === 'deny')
    .map(([pattern]) => pattern);
  return {
    excludes: (server) => excluded.includes(server) || (allowed.length > 0 && !allowed.includes(server)),
    // OpenCode names a tool `<server>_<tool>`, and a pattern may end anywhere in that name.
    disabledTools: (server) =>
      patterns.flatMap((pattern) => {
        if (pattern.startsWith(`${server}_`)) return pattern.slice(server.length + 1);
        return pattern.endsWith('*') && server.startsWith(pattern.slice(0, -1)) ? '*' : [];
      }),
  };
}
