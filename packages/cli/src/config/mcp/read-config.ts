import { basename, dirname } from 'node:path';
import type { Policy } from '@harness-runtime/protocol';
import { z } from 'zod';
import { type KeyPath, readYamlFile, type YamlFile } from '../yaml-file.ts';
import { readServer, type Server } from './read-server.ts';
import type { VariableSources } from './variables.ts';

const MAX_NAME_LENGTH = 32;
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

export interface McpConfig {
  servers: Record<string, Server>;
  /** They deny the tools that the file disables. */
  rules: NonNullable<Policy['rules']>;
  /** Each names a key that has no effect here. */
  warnings: string[];
}

/** Reads the MCP config of any common tool as that tool would. Its settings beside the servers are passed over. */
export async function readMcpConfig(path: string, given: VariableSources): Promise<McpConfig> {
  const file = await readYamlFile(path, 'MCP config file', MappingSchema);
  const sources = { ...given, workspace: projectOf(file.path, given.workspace) };
  const [place, listed] = findServers(file);
  const config: McpConfig = { servers: {}, rules: [], warnings: [] };
  for (const [written, value] of Object.entries(listed)) {
    const keys = [...place, written];
    const settings = file.check(keys, value, MappingSchema);
    if (settings.disabled === true || settings.enabled === false) continue;
    const { server, disabledTools, warnings } = readServer({ file, keys, written: settings, sources });
    const name = plainName(written, config.servers);
    config.servers[name] = server;
    config.warnings.push(...warnings);
    for (const tool of disabledTools)
      config.rules.push({ kind: 'mcp', match: `mcp__${name}__${tool}`, decision: 'deny' });
  }
  return config;
}

function findServers(file: YamlFile<Mapping>): [KeyPath, Mapping] {
  for (const place of PLACES) {
    const value = place.reduce<unknown>((outer, key) => (outer as Mapping | undefined)?.[key], file.content);
    if (value !== undefined) return [place, file.check(place, value, MappingSchema)];
  }
  const isServer = (value: unknown): boolean =>
    Object.keys(value ?? {}).some((key) => /^command$|url$/i.test(key));
  if (Object.values(file.content).some(isServer)) return [[], file.content];
  return file.refuse([], 'names no MCP server. List them by name under "mcpServers"');
}

/** An editor's file speaks of the folder that holds it, which may lie above the workspace. */
function projectOf(path: string, workspace: string | undefined): string | undefined {
  const parent = dirname(dirname(path));
  const isEditors = basename(dirname(path)) === '.vscode';
  return isEditors && `${workspace}/`.startsWith(`${parent}/`) ? parent : workspace;
}

/** Model APIs take only letters, digits, `_` and `-` in a tool's name. The end of a long name says the most. */
function plainName(written: string, taken: object): string {
  const plain = written.replace(/[^\w-]/g, '_');
  for (let count = 1; ; count++) {
    const name = `${plain}${count > 1 ? `_${count}` : ''}`.slice(-MAX_NAME_LENGTH).replace(/^[_-]+/, '');
    if (name && !Object.hasOwn(taken, name)) return name;
  }
}
