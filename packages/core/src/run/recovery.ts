import {
  type EventData,
  type Execution,
  type Manifest,
  ProtocolError,
  supports,
} from '@harness-runtime/protocol';
import { type Progress, RESTARTED, SERVER_STOPPING } from '../log/progress.ts';

/** How often an execution goes on after a crash. It may itself be what crashes the server. */
const MAX_RESTARTS = 3;

/** Without it, the next server would take a try that an orderly stop cut short for one that crashed. */
export const STOPPING_NOTICE: EventData<'notice'> = {
  code: SERVER_STOPPING,
  message: 'The server is stopping before this execution could go on. The next one takes it up.',
};

interface Interruption {
  execution: Execution;
  /** Absent when the provider is no longer in the server's config. */
  manifest: Manifest | undefined;
  progress: Progress;
  /** The actions whose outcome the harness never heard. */
  actionIds: readonly string[];
  filesUpTo: number;
  intactSince?: string | undefined;
}

/** The error of a turn that was cut off, or nothing if a new harness process may take it up. */
export function whyNotRecoverable(interruption: Interruption): ProtocolError | undefined {
  const { execution, manifest, progress, actionIds, filesUpTo, intactSince = '' } = interruption;
  const { recovery = 'safe', check } = execution.effectiveConfig;
  // No harness is needed to repeat a check or to end with its verdict, and the files were saved before it began.
  const isAgentDone = progress.finishedTurn !== undefined || progress.hasUsedUpChecks(check);
  if (isAgentDone && recovery !== 'never' && progress.beganAt >= intactSince) return undefined;
  const lostFiles = 'The files that it had changed were lost with its worker.';
  if (progress.lastChange > filesUpTo) return interrupted('files_lost', lostFiles);
  // A person is about to answer, and the agent is told of any call whose outcome is unknown.
  if (actionIds.length > 0 && (!manifest || supports(manifest, 'action.durable'))) return undefined;

  if (recovery === 'never') return interrupted('never', 'Its config.recovery is "never".');
  if (progress.beganAt < intactSince)
    return interrupted('log_behind', 'After a power loss or in a backup, its log may lack calls that ran.');
  const logsEveryCall = manifest?.capabilities['execution.resume'] !== 'degraded';
  if (!manifest || !supports(manifest, 'execution.resume') || (!logsEveryCall && recovery === 'safe'))
    return interrupted('unsupported', `The provider ${execution.providerId} cannot go on safely.`);
  if (!logsEveryCall && filesUpTo < Infinity) return interrupted('files_lost', lostFiles);
  if (recovery === 'safe' && progress.hasUnfinishedCall(actionIds))
    return interrupted(
      'call_under_way',
      'A call with side effects was under way, and its outcome is unknown.',
    );
  return undefined;
}

/** The notice that comes before each try to go on. Throws INTERRUPTED when the tries are used up. */
export function restartNotice({ restarts }: Progress): EventData<'notice'> {
  if (restarts >= MAX_RESTARTS)
    throw interrupted('too_many_restarts', `It was given up after ${restarts} tries to go on.`);
  return { code: RESTARTED, message: 'The server stopped during this execution, which now goes on.' };
}

export function interrupted(reason = 'stopped', why = ''): ProtocolError {
  const sentences = ['The server stopped during this turn.', why, 'Check what was done, then send it again.'];
  return new ProtocolError('INTERRUPTED', sentences.filter(Boolean).join(' '), { details: { reason } });
}
