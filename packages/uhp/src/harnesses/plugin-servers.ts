import { posix } from 'node:path';
import { describeIssues, findIssues } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import type { Fault } from './pack-files.ts';

export const MCP_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json';

const CWD_ROOT = /^(?:\.\/|\$\{PLUGIN_(?:ROOT|DATA)\}(?:\/|$))/;

export const HeadersSchema = z
  .record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/, 'must be printable ASCII'))
  .refine(
    (headers) =>
      new Set(Object.keys(headers).map((name) => name.toLowerCase())).size === Object.keys(headers).length,
    'two names differ only in case',
  );

const ServerSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.enum(['streamable-http', 'sse']),
    url: z.string().refine(isPortableUrl, 'must be https, or http on loopback, with no user and no fragment'),
    headers: HeadersSchema.optional(),
  }),
  z.strictObject({
    type: z.literal('stdio'),
    command: z
      .string()
      .refine(
        (command) => (command.startsWith('./') ? staysInside(command) : /^[^\s/\\]+$/.test(command)),
        'must be a bare name, or ./ and a path inside the package',
      ),
    args: z.array(z.string()).optional(),
    env: z
      .record(z.string(), z.string())
      .refine(
        (env) => !('PLUGIN_ROOT' in env || 'PLUGIN_DATA' in env),
        'may not set PLUGIN_ROOT or PLUGIN_DATA',
      )
      .optional(),
    cwd: z
      .string()
      .refine(
        (cwd) => CWD_ROOT.test(cwd) && staysInside(cwd.replace(CWD_ROOT, './')),
        'must stay inside ./, PLUGIN_ROOT or PLUGIN_DATA',
      )
      .optional(),
  }),
]);
export type PluginServer = z.infer<typeof ServerSchema> & { name: string };

const ServersSchema = z.object({ mcpServers: z.record(z.string(), z.unknown()) });
const FileSchema = z.strictObject({ ...ServersSchema.shape, $schema: z.literal(MCP_SCHEMA) });

/** What `mcp.json` declares. A fault in it never keeps the plugin from being installed. */
export function readServers(document: unknown): { servers: PluginServer[]; skipped: Fault[] } {
  const entries = Object.entries(ServersSchema.safeParse(document).data?.mcpServers ?? {});
  const ofFile = describeIssues(findIssues(FileSchema, document, 'mcp.json'));
  const servers: PluginServer[] = [];
  const skipped: Fault[] = ofFile && entries.length === 0 ? [{ path: 'mcp.json', reason: ofFile }] : [];
  for (const [name, entry] of entries) {
    const reason = ofFile || describeIssues(findIssues(ServerSchema, entry));
    if (reason) skipped.push({ path: serverPath(name), reason });
    else servers.push({ name, ...ServerSchema.parse(entry) });
  }
  return { servers, skipped };
}

export function serverPath(name: string): string {
  return `mcp.json#/mcpServers/${name}`;
}

export function isPortableUrl(text: string): boolean {
  const url = /^https?:\/\/[^\s#]+$/.test(text) ? URL.parse(text) : null;
  if (!url || url.username || url.password) return false;
  return url.protocol === 'https:' || /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname);
}

function staysInside(path: string): boolean {
  return !/^\.\.(?:\/|$)/.test(posix.normalize(path));
}
