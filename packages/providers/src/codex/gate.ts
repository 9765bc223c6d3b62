import { watch } from 'node:fs';
import { join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { injectedText } from '../injected-files.ts';
import { GatedCall } from './messages.ts';
import type { HookGroup } from './project.ts';

/** The sandbox keeps it read-only, so that no command can write a verdict. */
export const GATE_FOLDER = '.codex/gate';
const CALLS_FOLDER = '.codex/gate-calls';
const CALL_FILE = /^(\w+)\.json$/;
const MAX_CALL_BYTES = 4 * 1024 * 1024;
/** An approval may wait for days, and Codex runs the tool when a hook times out. */
const TIMEOUT_SECONDS = 30 * 24 * 60 * 60;

/** Codex asks about commands, patches and MCP tools alone. This hook holds its other tools until the policy has answered. */
export async function writeGate(
  host: SessionHost,
  tools: readonly string[],
): Promise<HookGroup & { matcher: string }> {
  const [folder] = await Promise.all([
    host.writeFolder(GATE_FOLDER, [{ path: 'gate.sh', content: injectedText('codex', 'gate.sh') }]),
    host.writeFolder(CALLS_FOLDER, []),
  ]);
  const command = `/bin/sh '${join(folder, 'gate.sh').replaceAll("'", `'\\''`)}'`;
  return {
    matcher: `^(${tools.join('|')})$`,
    hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }],
  };
}

/** `judge` gives the reason for a denial, or `undefined` to let the call run. Gives the function that stops watching. */
export function serveGate(
  host: SessionHost,
  judge: (call: GatedCall) => Promise<string | undefined>,
): () => void {
  const folder = join(host.home, CALLS_FOLDER);
  const seen = new Set<string>();

  async function answer(name: string): Promise<void> {
    const denial = await host
      .readFile(join(folder, `${name}.json`), MAX_CALL_BYTES)
      .then((file) => judge(GatedCall.parse(JSON.parse(file?.text ?? ''))))
      .catch(() => 'The call could not be put to the policy.');
    await host.writeFile(`${GATE_FOLDER}/${name}`, denial ?? '');
  }

  const watcher = watch(folder, { persistent: false }, (_, file) => {
    const name = CALL_FILE.exec(file ?? '')?.[1];
    if (!name || seen.has(name)) return;
    seen.add(name);
    // With no verdict the call never runs, so a failure here is safe.
    answer(name).catch(() => {});
  });
  watcher.on('error', () => {});
  return () => watcher.close();
}
