import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { type Patch, preloadOptions } from '../acp/entries/preload.ts';

const NO_RENAMING: Patch = {
  marker: 'function migrateCommandsToPrompts(',
  // A version without it renames nothing.
  isOptional: true,
  source: 'migrateCommandsToPrompts = () => false;',
};

/** Pi would rename a project's `.pi/commands` to `.pi/prompts`, and the patch would give that as the agent's work. */
export async function keepOldCommands(
  { host, config }: SessionContext,
  nodeOptions: string | undefined,
): Promise<{ args: string[]; env: Record<string, string> }> {
  const folder = join(host.workspace, '.pi/commands');
  if (!existsSync(folder) || existsSync(join(host.workspace, '.pi/prompts'))) return { args: [], env: {} };
  return {
    args: config.trustWorkspace ? ['--prompt-template', folder] : [],
    env: { NODE_OPTIONS: await preloadOptions(host, '.pi/agent/preload.mjs', [NO_RENAMING], nodeOptions) },
  };
}
