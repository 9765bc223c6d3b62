import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { parseEnv } from 'node:util';
import { type McpConfig, readMcpServers, type VariableSources } from '@harness-runtime/formats/internal';
import { z } from 'zod';
import { readYamlFile } from './yaml-file.ts';

const readText = (path: string): string => new TextDecoder().decode(readFileSync(path));

/** Reads the MCP config of any common tool, with the files and the home of this machine. */
export async function readMcpConfig(
  path: string,
  given: Pick<VariableSources, 'workspace' | 'env'>,
): Promise<McpConfig> {
  const file = await readYamlFile(path, 'MCP config file', z.record(z.string(), z.unknown()));
  const readEnvFile = (name: string): object => parseEnv(readText(name));
  return readMcpServers(file, { ...given, home: homedir(), readText, readEnvFile });
}
