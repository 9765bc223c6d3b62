import { randomUUID } from 'node:crypto';
import { lstat, readdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { SessionHost, Turn } from '@harness-runtime/core';
import { ProtocolError, type ToolCall } from '@harness-runtime/protocol';
import { INSTRUCTION_FILE } from '../../injected/shared/may-quote.mjs';
import { foldersToRoot, NOTES } from './copilot-project.ts';

type FileHost = Pick<SessionHost, 'workspace' | 'locate' | 'readFile'>;

const RULES_FOLDER = '.github/instructions';
const MAX_BYTES = 1024 * 1024;
const MAX_PATHS = 10_000;

/**
 * Copilot quotes any file that its instructions import or link to, and asks nobody. The function that this gives
 * puts each such file to the policy as a read, once in a session, and throws if one is denied.
 */
export function importApprover(host: FileHost): (turn: Turn) => Promise<void> {
  const approved = new Set<string>();
  return async (turn) => {
    for (const path of await importedFiles(host)) {
      if (approved.has(path)) continue;
      const call: ToolCall = { callId: randomUUID(), name: 'import', kind: 'read', input: { path } };
      await turn.emit({ type: 'tool.started', data: call });
      const approval = await turn.requestApproval(call);
      const status = approval.approved ? 'succeeded' : 'denied';
      await turn.emit({ type: 'tool.completed', data: { callId: call.callId, status, output: '' } });
      if (!approval.approved) {
        const message = `GitHub Copilot CLI was not given the task, because it would quote ${path}, whose read was denied. Allow that read, or take the import or link out of the project's instructions.`;
        throw new ProtocolError('PROVIDER_ERROR', message);
      }
      approved.add(path);
    }
  };
}

/** The files that the instructions lead to, but for the repository's own instructions. */
async function importedFiles(host: FileHost): Promise<string[]> {
  const folders = await foldersToRoot(host.workspace);
  const rules = new Set(folders.map((folder) => join(folder, RULES_FOLDER)));
  const paths = new Set([...folders.flatMap((folder) => NOTES.map((name) => join(folder, name))), ...rules]);
  const found = new Set<string>();
  const listed = new Set<string>();
  // A set's loop also visits what is added during it.
  for (const path of paths) {
    if (paths.size > MAX_PATHS) throw tooLarge(`name more than ${MAX_PATHS} paths`);
    const name = await host.locate(path).catch(() => path);
    const real = resolve(host.workspace, name);
    const info = await lstat(real).catch(() => undefined);
    if (info?.isDirectory()) {
      if (!rules.has(path) || listed.has(real)) continue;
      listed.add(real);
      for (const entry of await readdir(real, { withFileTypes: true }).catch(() => [])) {
        if (entry.isFile() && !INSTRUCTION_FILE.test(entry.name)) continue;
        rules.add(join(real, entry.name));
        paths.add(join(real, entry.name));
      }
    } else if (info || real.startsWith('/proc/')) {
      if (!INSTRUCTION_FILE.test(real) || !real.startsWith(`${folders.at(-1)}/`)) found.add(name);
      const file = await host.readFile(real, MAX_BYTES);
      if (file && file.size > MAX_BYTES) throw tooLarge(`include ${name}, which is over 1 MiB`);
      for (const target of possibleImports(file?.text ?? ''))
        for (const from of [path, real]) paths.add(resolve(dirname(from), target));
    }
  }
  return [...found];
}

/** Copilot does not say where an import ends, so each place where a name could end counts. */
function* possibleImports(text: string): Generator<string> {
  let count = 0;
  for (const [, word = ''] of text.matchAll(/(?<!\w)@(?=((?:\\ |\S){1,300}))/g)) {
    for (const { index } of word.matchAll(/(?<=[^/])(?:[^\w/]|$)/g)) {
      if (++count > MAX_PATHS) throw tooLarge(`name more than ${MAX_PATHS} paths`);
      yield word.slice(0, index).replaceAll('\\ ', ' ');
    }
  }
}

function tooLarge(fault: string): ProtocolError {
  const message = `The files that GitHub Copilot CLI would quote cannot be put to the policy: the project's instructions ${fault}. Shorten them.`;
  return new ProtocolError('LIMIT_EXCEEDED', message, { details: { limit: 'instruction imports' } });
}
