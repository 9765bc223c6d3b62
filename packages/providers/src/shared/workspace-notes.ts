import { isAbsolute } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';

const MAX_BYTES = 256 * 1024;

/**
 * The first of these files in the workspace, as text for the system prompt. A harness's own loading follows a link
 * to any file on the machine, and may come only with the workspace's settings or plugins.
 */
export async function readWorkspaceNotes(host: SessionHost, names: string[]): Promise<string | undefined> {
  const found = await Promise.all(names.map((name) => readInside(host, name)));
  const file = found.find((candidate) => candidate !== undefined);
  if (!file) return undefined;
  if (file.size > MAX_BYTES) {
    const message = `${file.name} in the workspace is over the limit of ${MAX_BYTES / 1024} KiB. Shorten it.`;
    throw new ProtocolError('PROVIDER_ERROR', message);
  }
  return `Contents of ${file.name}, the project's instructions:\n\n${file.text}`;
}

async function readInside(
  host: SessionHost,
  name: string,
): Promise<{ name: string; text: string; size: number } | undefined> {
  const located = await host.locate(name).catch(() => '/');
  const file = isAbsolute(located) ? undefined : await host.readFile(`./${located}`, MAX_BYTES);
  return file && { name, ...file };
}
