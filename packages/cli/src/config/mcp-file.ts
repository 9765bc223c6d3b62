import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { parseEnv } from 'node:util';
import { type McpConfig, readMcpServers, type VariableSources } from '@harness-runtime/formats/internal';
import { z } from 'zod';
import { readYamlFile } from './yaml-file.ts';

const readText = (path: string): string => new TextDecoder().decode(readFileSync(path));

/** The files and the home of this machine, which a variable in a file may name. */
export function localSources(): Pick<VariableSources, 'home' | 'readText' | 'readEnvFile'> {
  return { home: homedir(), readText, readEnvFile: (name) => parseEnv(readText(name)) };
}

/** Reads the MCP config of any common tool. */
export async function readMcpConfig(
  path: string,
  given: Pick<VariableSources, 'workspace' | 'env'>,
): Promise<McpConfig> {
  const file = await readYamlFile(path, 'MCP config file', z.record(z.string(), z.unknown()));
  return readMcpServers(file, { ...given, ...localSources() });
}
