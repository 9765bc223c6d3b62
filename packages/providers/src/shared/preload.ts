import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SessionContext, SessionHost } from '@harness-runtime/core';
import type { PreloadSettings, ProjectSettings } from '../injected/shared/types.ts';
import { writeInjected } from '../injected-files.ts';

interface Preload<Settings> {
  /** The folder of `injected` that holds the patches. */
  harness: string;
  /** Where they are written, under the home. */
  target: string;
  settings: Settings;
  /** The operator's. The harness's commands get these alone. */
  nodeOptions: string | undefined;
}

/** Gives the NODE_OPTIONS that have Node patch a harness as it loads. */
export async function writePreload<Settings extends object>(
  host: Pick<SessionHost, 'writeFolder'>,
  { harness, target, settings, nodeOptions = '' }: Preload<Settings>,
): Promise<string> {
  const all: PreloadSettings = { ...settings, harness, nodeOptions };
  const folder = await writeInjected(host, target, harness, all);
  return `${nodeOptions} --import="${pathToFileURL(join(folder, 'shared/preload.mjs')).href}"`;
}

export function projectSettings({ host, config }: SessionContext): ProjectSettings {
  return {
    isTrusted: config.trustWorkspace === true,
    quotable: [host.repositoryRoot ?? host.workspace, host.home],
    requiredServers: Object.keys(config.mcpServers ?? {}),
  };
}
