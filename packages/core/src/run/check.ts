import { plainText } from '@harness-runtime/formats/internal';
import { type Check, type EventData, type Execution, ProtocolError } from '@harness-runtime/protocol';
import { tail } from '@harness-runtime/util/internal';
import type { SessionHost } from '../ports/host.ts';
import { MAX_CHECK_OUTPUT_LENGTH } from '../requests/limits.ts';
import { suspend } from './endings.ts';
import type { RunParts } from './parts.ts';
import { interrupted } from './recovery.ts';
import { choicesLeft } from './run-config.ts';
import { runShellAsTurn } from './shell.ts';

type Verdict = Omit<EventData<'check.completed'>, 'attempt'>;

/** The end of the output that the message of CHECK_FAILED holds. */
const QUOTED_LENGTH = 2000;

/**
 * Runs the execution's check on a finished turn, and logs the verdict. Gives false if the server stopped first: the
 * execution is then suspended, and the next run repeats the check alone.
 */
export async function checkTurn(
  run: RunParts,
  execution: Execution,
  turn: EventData<'run.completed'>,
): Promise<boolean> {
  const { services, progress, writer } = run;
  const { check, recovery } = execution.effectiveConfig;
  if (!check || progress.finishedTurn?.hasPassed) return true;
  const closeHarness = async (): Promise<void> => {
    for (const data of await services.sessions.interrupt(run.conversationId, true)) writer.notify(data);
  };
  const hasVerdict = await logCheck(run, execution, check, turn).catch(async (error) => {
    await closeHarness();
    throw error;
  });
  if (hasVerdict) return true;
  await closeHarness();
  if (!services.store.persistent || recovery === 'never') throw interrupted();
  await suspend(run, { reason: 'shutdown', actionIds: [] });
  return false;
}

async function logCheck(
  run: RunParts,
  execution: Execution,
  check: Check,
  turn: EventData<'run.completed'>,
): Promise<boolean> {
  const { services, lease, progress, writer, clock, stop } = run;
  await services.admission?.confirmCommands(run.tenant);
  const attempt = progress.checks + 1;
  if (progress.suspension) await writer.commit({ type: 'run.resumed', data: {} });
  if (!progress.finishedTurn) {
    await services.files
      ?.beginCheck?.(execution, stop.signal)
      .catch((err) => services.logger.error({ err, executionId: run.id }, 'could not take a snapshot'));
    // So that whichever node takes over has the files to check.
    await lease.save();
    await lease.reopen();
  }
  await writer.commit({ type: 'check.started', data: { attempt, ...turn } });

  clock.run(execution.effectiveConfig.limits?.timeoutMs, (error) => stop.abort(error));
  const verdict = await withHost(run, execution, (host) => runCheck(run, host, check)).finally(() =>
    clock.pause(),
  );
  stop.signal.throwIfAborted();
  if (verdict) await writer.commit({ type: 'check.completed', data: { attempt, ...verdict } });
  return verdict !== undefined;
}

/** Throws CHECK_FAILED once the last attempt has failed. */
export function assertChecksLeft({ progress }: RunParts, { effectiveConfig }: Execution): void {
  const { failedCheck, failedChecks } = progress;
  if (!failedCheck || !progress.hasUsedUpChecks(effectiveConfig.check)) return;
  const { exitCode, output } = failedCheck;
  const times = failedChecks === 1 ? '' : ` ${failedChecks} times`;
  throw new ProtocolError(
    'CHECK_FAILED',
    `The check failed${times}. The agent's changes are kept, so the next execution can go on from them. Its output ended with:\n${tail(plainText(output), QUOTED_LENGTH).trim()}`,
    { details: { exitCode, attempts: progress.checks } },
  );
}

/** Beside the harness if there is one, so that the check finds the servers that the agent started. */
async function withHost<Result>(
  { services, tenant, conversationId, progress, stop }: RunParts,
  execution: Execution,
  use: (host: SessionHost) => Promise<Result>,
): Promise<Result> {
  const session = services.sessions.find(conversationId);
  if (session) {
    session.onLimit = (error) => stop.abort(error);
    return use((await session.opened).host).finally(() => session.checkLimits());
  }
  const { providerId } = choicesLeft(execution, progress.reroutes)[0] ?? execution;
  const isReadOnly = execution.effectiveConfig.mode === 'plan';
  const host = await services.host.enter({ conversationId, providerId, tenant, isReadOnly });
  return use(host).finally(() => host.close());
}

/** Gives nothing if the execution or the server stopped it. */
async function runCheck(
  { services, writer, stop }: RunParts,
  host: SessionHost,
  { command }: Check,
): Promise<Verdict | undefined> {
  const { maxCheckMs, maxOutputLength } = services.limits;
  const stopped = AbortSignal.any([stop.signal, services.interrupted]);
  // Its reason is what the agent is told.
  const excess = new AbortController();
  const timer = setTimeout(
    () => excess.abort(`${maxCheckMs / 1000} seconds (limits.maxCheckMs)`),
    maxCheckMs,
  );
  let [output, length] = ['', 0];
  const onOutput = (text: string): void => {
    length += text.length;
    output = tail(output + text, MAX_CHECK_OUTPUT_LENGTH);
    if (length > maxOutputLength)
      excess.abort(`${maxOutputLength} characters of output (limits.maxOutputLength)`);
  };
  const signal = AbortSignal.any([stopped, excess.signal]);
  const exitCode = await runShellAsTurn(writer, host, command, { signal, onOutput }).finally(() =>
    clearTimeout(timer),
  );
  host.limits?.passed.throwIfAborted();
  // A supervisor may signal the command together with the server.
  if (stopped.aborted || (exitCode !== 0 && services.draining.aborted)) return undefined;
  const passed = exitCode === 0;
  if (!passed && excess.signal.aborted) onOutput(`\n[The check was stopped after ${excess.signal.reason}.]`);
  return { passed, exitCode, output, ...(length > output.length && { truncated: true }) };
}
