import { basename, dirname } from 'node:path';
import type { Policy } from '@harness-runtime/protocol';
import { z } from 'zod';
import type { KeyPath, WrittenFile } from '../written-file.ts';
import { readServer, type Server } from './read-server.ts';
import { readRestrictions } from './restrictions.ts';
import type { VariableSources } from './variables.ts';

const MAX_NAME_LENGTH = 32;
const MAX_SERVERS = 100;
const MappingSchema = z.record(z.string(), z.unknown());
type Mapping = z.infer<typeof MappingSchema>;

/** Where tools keep their servers: most of them, VS Code's two files, Codex, Zed, and OpenCode. */
const PLACES = [
  ['mcpServers'],
  ['servers'],
  ['mcp', 'servers'],
  ['mcp_servers'],
  ['context_servers'],
  ['mcp'],
];

interface Listed {
  keys: KeyPath;
  value: unknown;
}

export interface McpConfig {
  servers: Record<string, Server>;
  /** They deny the tools that the file disables. */
  rules: NonNullable<Policy['rules']>;
  /** Each names a key that has no effect here. */
  warnings: string[];
}

/** Reads the MCP config of any common tool as that tool would. With `onRefused`, a faulty server is only left out. */
export function readMcpServers(
  file: WrittenFile<Mapping>,
  given: Omit<VariableSources, 'folder'>,
  onRefused?: (error: unknown) => void,
): McpConfig {
  const sources = { ...given, workspace: projectOf(file.path, given.workspace), folder: dirname(file.path) };
  const restrictions = readRestrictions(file);
  const config: McpConfig = { servers: {}, rules: [], warnings: [] };

  function add(written: string, { keys, value }: Listed): void {
    const settings = file.check(keys, value, MappingSchema);
    if (settings.disabled === true || settings.enabled === false || restrictions.excludes(written)) return;
    const { server, disabledTools, warnings } = readServer({ file, keys, written: settings, sources });
    const name = plainName(written, config.servers);
    config.servers[name] = server;
    config.warnings.push(...warnings);
    for (const tool of [...disabledTools, ...restrictions.disabledTools(written)])
      config.rules.push({ kind: 'mcp', match: `mcp__${name}__${tool}`, decision: 'deny' });
  }

  const listed = findServers(file, given.workspace);
  if (listed.size > MAX_SERVERS) file.refuse([], `names more than ${MAX_SERVERS} MCP servers`);
  for (const [written, server] of listed) {
    try {
      add(written, server);
    } catch (error) {
      if (!onRefused) throw error;
      onRefused(error);
    }
  }
  return config;
}

/** By name. In Claude Code's own file, the servers of this project replace the general ones of the same name. */
function findServers(file: WrittenFile<Mapping>, workspace: string | undefined): Map<string, Listed> {
  const at = (place: KeyPath): unknown =>
    place.reduce<unknown>((outer, key) => (outer as Mapping | undefined)?.[String(key)], file.content);
  const isServer = (value: unknown): boolean =>
    Object.keys(value ?? {}).some((key) => /^command$|url$/i.test(key));
  const general =
    PLACES.find((place) => at(place) !== undefined) ?? (Object.values(file.content).some(isServer) && []);
  const projects = Object.keys(at(['projects']) ?? {})
    .filter((folder) => `${workspace}/`.startsWith(`${folder}/`))
    .sort()
    .map((folder) => ['projects', folder, 'mcpServers']);
  const places = [...(general ? [general] : []), ...projects.filter((place) => at(place) !== undefined)];
  const found = places.flatMap((place) =>
    Object.entries(file.check(place, at(place), MappingSchema)).map(([name, value]): [string, Listed] => [
      name,
      { keys: [...place, name], value },
    ]),
  );
  if (places.length === 0 || (found.length === 0 && at(['projects'])))
    file.refuse([], 'names no MCP server for this directory. List them by name under "mcpServers"');
  return new Map(found);
}

/** An editor's file speaks of the folder that holds it, which may lie above the workspace. */
function projectOf(path: string, workspace: string | undefined): string | undefined {
  const parent = dirname(dirname(path));
  const isEditors = basename(dirname(path)) === '.vscode';
  return isEditors && `${workspace}/`.startsWith(`${parent}/`) ? parent : workspace;
}

/** Model APIs take only letters, digits, `_` and `-` in a tool's name. The end of a long name says the most. */
function plainName(written: string, taken: object): string {
  const plain = written.slice(-MAX_NAME_LENGTH).replace(/[^\w-]/g, '_');
  for (let count = 1; ; count++) {
    const name = `${plain}${count > 1 ? `_${count}` : ''}`.slice(-MAX_NAME_LENGTH).replace(/^[_-]+/, '');
    if (name && !Object.hasOwn(taken, name)) return name;
  }
}
