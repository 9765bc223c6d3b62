import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Command, CommandResult } from '@harness-runtime/core';
import { capture } from './capture.ts';
import { ensurePrivateDirectory, removeDirectory } from './directories.ts';
import { findProgram } from './environment.ts';
import type { HostContext } from './host-context.ts';
import { ProcessScope } from './process-scope.ts';

/** Runs a short command that belongs to no conversation, in a home that is removed afterwards. */
export async function exec(context: HostContext, command: Command): Promise<CommandResult | undefined> {
  const { options, dataDir, inherited, scopes } = context;
  // Most probes are for a program that is not installed, and a sandbox's network costs several processes.
  if (!(await findProgram(command.command, { ...inherited, ...command.env }.PATH))) return undefined;
  const directory = join(dataDir, 'exec', randomUUID());
  let scope: ProcessScope | undefined;
  try {
    const home = await ensurePrivateDirectory(join(directory, 'home'));
    const tmp = await ensurePrivateDirectory(join(directory, 'tmp'));
    const containment = await context.containment();
    const confinement = await context.confine({ workspace: home, home, tmp });
    scope = new ProcessScope(
      containment,
      { cwd: home, env: { ...inherited, HOME: home, TMPDIR: tmp } },
      confinement,
    );
    await scopes.add(scope);
    const child = await scope.spawn(command);
    return child && (await capture(child, options.execTimeoutMs ?? 30_000));
  } finally {
    if (scope) await scopes.close(scope);
    await removeDirectory(directory);
  }
}
