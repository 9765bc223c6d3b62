import { type Execution, ProtocolError } from '@harness-runtime/protocol';
import { clip, createMask, tail } from '@harness-runtime/util/internal';
import type { Setup } from '../ports/environments.ts';
import type { RunParts } from './parts.ts';
import { interrupted, STOPPING_NOTICE } from './recovery.ts';
import { SetupOutput } from './setup-output.ts';
import { runShellAsTurn } from './shell.ts';

/** What the message of SETUP_FAILED holds of the command, and of the end of its output. */
const QUOTED_COMMAND = 200;
const QUOTED_OUTPUT = 4000;

/** Makes the workspace ready, if it has an environment. Gives false if the server stopped first: the next one runs setup again. */
export async function setUp(run: RunParts, execution: Execution): Promise<boolean> {
  const { services, tenant, conversationId, progress, writer, stop } = run;
  // A turn may finish while the server drains, but no turn would follow this setup.
  const signal = AbortSignal.any([stop.signal, services.draining]);
  try {
    await services.environments?.prepare({
      tenant,
      execution,
      signal,
      notify: (data) => writer.notify(data),
      async begin() {
        await services.admission?.confirmCommands(tenant);
        await services.sessions.close(conversationId);
      },
      run: (setup) => runCommands(run, setup, signal),
    });
    return true;
  } catch (error) {
    stop.signal.throwIfAborted();
    if (!services.draining.aborted) throw error;
    if (!services.store.persistent) throw interrupted();
    if (progress.restarts > 0) await writer.commit({ type: 'notice', data: STOPPING_NOTICE });
    await writer.flushed();
    return false;
  }
}

async function runCommands(run: RunParts, setup: Setup, stopped: AbortSignal): Promise<void> {
  const { services, tenant, conversationId, writer } = run;
  const { maxSetupMs } = services.limits;
  const overdue = AbortSignal.timeout(maxSetupMs);
  const signal = AbortSignal.any([stopped, overdue]);
  for (const [at, written] of setup.commands.entries()) {
    stopped.throwIfAborted();
    const step = at + 1;
    const mask = createMask(setup.masked, () => '***');
    const command = mask.push(written) + mask.flush();
    const output = new SetupOutput(writer, step, setup.masked);
    // Anew for each command, so that it finds on PATH what the one before has installed.
    const host = await services.host.enter({
      conversationId,
      providerId: 'setup',
      tenant,
      setup: { network: setup.network },
    });
    let exitCode: number | null = null;
    try {
      await writer.commit({ type: 'setup.started', data: { step, command } });
      const options = { env: setup.secrets, signal, onOutput: (text: string) => output.add(text) };
      exitCode = await runShellAsTurn(writer, host, written, options).finally(() => output.close());
    } finally {
      await host.close();
    }
    await writer.commit({ type: 'setup.completed', data: { step, exitCode } });
    stopped.throwIfAborted();
    host.limits?.passed.throwIfAborted();
    if (exitCode === 0) continue;
    const outcome = overdue.aborted
      ? `was stopped, since setup had taken ${maxSetupMs / 1000} seconds (limits.maxSetupMs)`
      : exitCode === null
        ? 'was ended by a signal'
        : `exited with ${exitCode}`;
    const end = tail(output.end, QUOTED_OUTPUT).trim();
    throw new ProtocolError(
      'SETUP_FAILED',
      `Setup command ${step} (${clip(command, QUOTED_COMMAND)}) ${outcome}. The next execution runs setup again. ${end ? `Its output ended with:\n${end}` : 'It had no output.'}`,
      { details: { step, exitCode, output: output.end, ...(overdue.aborted && { limit: 'maxSetupMs' }) } },
    );
  }
}
