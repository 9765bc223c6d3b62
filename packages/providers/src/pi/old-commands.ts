import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { writePreload } from '../shared/preload.ts';

/** Pi would rename a project's `.pi/commands` to `.pi/prompts`, and the patch would give that as the agent's work. */
export async function keepOldCommands(
  { host, config }: SessionContext,
  nodeOptions: string | undefined,
): Promise<{ args: string[]; env: Record<string, string> }> {
  const folder = join(host.workspace, '.pi/commands');
  if (!existsSync(folder) || existsSync(join(host.workspace, '.pi/prompts'))) return { args: [], env: {} };
  return {
    args: config.trustWorkspace ? ['--prompt-template', folder] : [],
    env: {
      NODE_OPTIONS: await writePreload(host, {
        harness: 'pi',
        target: '.pi/agent/preload',
        settings: {},
        nodeOptions,
      }),
    },
  };
}
