import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createLocalHost } from '@harness-runtime/host';
import { findRepository, removeDirectory } from '@harness-runtime/host/internal';
import type { Client } from '@harness-runtime/sdk';
import { loadSettings } from '../config/settings.ts';
import { UsageError } from '../exit.ts';
import { isolationOf, onOwnNetwork, withLocalClient } from '../wiring.ts';
import type { Journal } from './journal.ts';
import { isLocal, type Suite } from './suite.ts';

const NEEDS_SERVER = 'is saved on a server. Name one with --url or --data-dir';

/** Lends a runtime in this process, which can clone the suite's repositories. */
export async function withOwnRuntime(
  suite: Suite,
  journal: Journal,
  configOption: string | undefined,
  use: (client: Client) => Promise<void>,
): Promise<void> {
  const roots = await rootsOf(suite);
  const settings = onOwnNetwork(await loadSettings(configOption));
  const known = settings.providers.map(({ provider }) => provider.manifest.id);
  for (const { providerId, keys } of suite.candidates) {
    if (providerId === undefined) suite.file.refuse([...keys, 'profile'], NEEDS_SERVER);
    else if (!known.includes(providerId))
      suite.file.refuse([...keys, 'provider'], `must be one of: ${known.join(', ')}`);
  }
  const isolation = await isolationOf(settings);
  const { sandbox } = isolation;
  if (!isolation.sandbox && settings.sandbox?.mode !== 'off') {
    throw new UsageError(
      `An evaluation runs agents' commands unasked, and there is no sandbox. ${isolation.reason} To accept that, set sandbox.mode to off in the config file.`,
    );
  }
  await clearScratch(journal);
  const deployment = { ...settings.deployment, roots, grants: undefined };
  await withLocalClient({ ...settings, deployment }, { sandbox, asUser: true }, (client, dataDir) => {
    journal.append({ type: 'scratch', name: basename(dataDir) });
    return use(client);
  });
}

async function rootsOf({ file, tasks }: Suite): Promise<string[]> {
  const roots = new Set<string>();
  for (const { git, environment, keysOf } of tasks) {
    if (typeof environment === 'string') file.refuse(keysOf('environment'), NEEDS_SERVER);
    if (!git || !isLocal(git) || roots.has(git.url)) continue;
    if (!existsSync(git.url)) file.refuse(keysOf('repository'), `names ${git.url}, which does not exist`);
    // A linked work tree keeps its commits elsewhere.
    roots.add(git.url).add((await findRepository(git.url))?.gitDirectory ?? git.url);
  }
  return [...roots];
}

/** A run that was killed has left its workspaces, and perhaps its agents. */
async function clearScratch({ scratch }: Journal): Promise<void> {
  const dataDir = scratch && join(tmpdir(), scratch);
  if (!dataDir || !existsSync(dataDir)) return;
  const host = createLocalHost({ dataDir });
  await host.reapOrphans().finally(() => host.close());
  await removeDirectory(dataDir);
}
