import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';

/** It lies beside this file in the source and in the published package, and beside the chunks of the bundle. */
const INJECTED = join(import.meta.dirname, 'injected');

interface InjectedFile {
  path: string;
  content: string;
}

const folders = new Map<string, InjectedFile[]>();

/** Read once, so that an upgrade on disk does not change the gates of a running server. */
function filesIn(folder: string): InjectedFile[] {
  const files =
    folders.get(folder) ??
    readdirSync(join(INJECTED, folder))
      .filter((name) => /\.(mjs|sh)$/.test(name))
      .map((name) => ({
        path: `${folder}/${name}`,
        content: readFileSync(join(INJECTED, folder, name), 'utf8'),
      }));
  folders.set(folder, files);
  return files;
}

/** The text of a file that runs by itself. */
export function injectedText(folder: string, name: string): string {
  const file = filesIn(folder).find(({ path }) => path === `${folder}/${name}`);
  if (!file) throw new Error(`${join(INJECTED, folder, name)} is missing. Install the runtime again.`);
  return file.content;
}

/** Replaces a folder under the home with one harness's files, the shared ones and their settings. Gives its path. */
export function writeInjected<Settings extends object>(
  host: Pick<SessionHost, 'writeFolder'>,
  target: string,
  harness: string,
  settings: Settings,
): Promise<string> {
  return host.writeFolder(target, [
    ...filesIn('shared'),
    ...filesIn(harness),
    { path: 'settings.json', content: JSON.stringify(settings) },
  ]);
}
