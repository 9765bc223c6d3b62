import type { ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';
import { modelError } from '../../shared/model-error.ts';
import type { Report } from '../dialect.ts';
import type { Quirks } from '../entry.ts';
import { field, type NativeCall } from '../messages.ts';
import { Arguments } from './call-arguments.ts';

const WATCHING_ACTIONS = new Set<unknown>(['clear', 'kill', 'list', 'log', 'poll', 'remove']);

const ModelCall = z.object({ status: z.int().optional() });

/** For one session. The plugin reports each model call's status, and a turn has failed if its last call did. */
export function openClawDialect(): Quirks {
  let lastFailure: ProtocolError | undefined;
  return {
    // The plugin's request takes a shorter way than the bridge's announcement.
    asksOutOfOrder: true,
    failsSilently: true,
    restateCall,
    readNotification(method: string, params: unknown): Report | undefined {
      if (method !== '_openclaw/model') return undefined;
      const { status } = ModelCall.parse(params);
      const cause = status === undefined ? 'no answer' : `HTTP ${status}`;
      lastFailure = status !== undefined && status < 400 ? undefined : modelError(status, cause);
      const isRetried = status === undefined || status === 429 || status >= 500;
      return lastFailure && isRetried ? { retry: cause, failure: lastFailure } : { events: [] };
    },
    readEnd(): ProtocolError | undefined {
      const failure = lastFailure;
      lastFailure = undefined;
      return failure;
    },
  };
}

/** The model can add arguments that a tool ignores, and those must not change how the call is judged. */
function restateCall(native: NativeCall): NativeCall {
  const name = native.name ?? native.title?.split(':', 1)[0] ?? 'tool';
  const { command = null, args: _, ...given } = Arguments.parse(native.rawInput);
  const { workdir = '.', path = null, url = null, content, edits } = given;
  const call = { ...native, name, locations: [] };
  if (name === 'web_fetch') return { ...call, rawInput: { url } };
  // What is typed into a running command can do anything. With no `command`, no `match` allows it.
  if (name === 'process')
    return { ...call, kind: WATCHING_ACTIONS.has(given.action) ? 'other' : 'execute', rawInput: given };
  if (name !== 'exec')
    return {
      ...call,
      rawInput: { path, ...(content !== undefined && { content }), ...(edits && { edits }) },
    };
  const exitCode = field(field(native.rawOutput, 'details'), 'exitCode');
  const isRunning = field(field(native.rawOutput, 'details'), 'status') === 'running';
  const failed = native.status === 'completed' && exitCode !== 0 && !isRunning;
  return { ...call, rawInput: { command, cwd: workdir }, ...(failed && { status: 'failed' }) };
}
