import type { ExecutionEvent } from '@harness-runtime/protocol';
import type { ExecutionReader } from './execution-reader.ts';

type CommandEvent = ExecutionEvent<'setup.started' | 'setup.completed' | 'check.started' | 'check.completed'>;

/** A setup command or a check, as one item of a chat. Its end has the id of its start, and replaces that. */
export function commandItemOf(
  reader: ExecutionReader,
  { type, data }: CommandEvent,
): { kind: 'setup' | 'check'; id: string; content: object } {
  if (type === 'setup.started' || type === 'setup.completed') {
    const content = { command: reader.setupCommand, ...data };
    return { kind: 'setup', id: reader.idOf('setup', String(data.step)), content };
  }
  // The `result` of a start is not the execution's until the check has passed.
  const content = type === 'check.started' ? { attempt: data.attempt } : data;
  return { kind: 'check', id: reader.idOf('check', String(data.attempt)), content };
}
