import type { HostProcess, ProcessExit, ProviderEvent, Turn } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import { decodeText } from '../shared/decode-text.ts';
import { modelError } from '../shared/model-error.ts';
import type { BuiltInCommandEntry } from './entry.ts';
import { type OutputLine, readOutputLines } from './output-lines.ts';

type ErrorLine = Extract<OutputLine, { type: 'error' }>;

/** Reports what a process prints until it exits. However it returns, the process and its descendants are gone. */
export async function followProcess(
  entry: BuiltInCommandEntry,
  child: HostProcess,
  turn: Turn,
): Promise<void> {
  const name = entry.name ?? entry.id;
  const stop = (): void => void child.kill();
  turn.signal.addEventListener('abort', stop);
  try {
    turn.signal.throwIfAborted();
    let failure: ErrorLine | undefined;
    let calls = 0;
    for await (const line of outputOf(entry, name, child)) {
      if (line.type === 'error') failure = line;
      else for (const event of eventsOf(line, calls)) await turn.emit(event);
      if (line.type === 'tool') calls++;
    }
    const exit = await child.exited;
    turn.signal.throwIfAborted();
    if (failure?.status) throw modelError(failure.status, failure.message);
    if (failure || exit.exitCode !== 0) throw failureOf(name, exit, failure);
  } finally {
    turn.signal.removeEventListener('abort', stop);
    await child.kill();
  }
}

function outputOf(
  entry: BuiltInCommandEntry,
  name: string,
  { stdout }: HostProcess,
): AsyncIterable<OutputLine> {
  if (entry.output === 'jsonl' || entry.lines) return readOutputLines(name, stdout, entry.lines ?? []);
  return (entry.translate ?? asReply)(decodeText(stdout));
}

async function* asReply(pieces: AsyncIterable<string>): AsyncGenerator<OutputLine> {
  for await (const text of pieces) yield { type: 'text', text };
}

/** Each tool call ends a message, so the number of calls so far names the present one. */
function eventsOf(line: Exclude<OutputLine, ErrorLine>, calls: number): ProviderEvent[] {
  const messageId = `message_${calls + 1}`;
  switch (line.type) {
    case 'text':
    case 'reasoning':
      return line.text ? [{ type: `output.${line.type}.delta`, data: { messageId, text: line.text } }] : [];
    case 'tool': {
      const { name, kind = 'other', input = {}, output = '', diff, failed } = line;
      const callId = `call_${calls + 1}`;
      const status = failed ? 'failed' : 'succeeded';
      return [
        { type: 'output.text.done', data: { messageId } },
        { type: 'tool.started', data: { callId, name, kind, input } },
        { type: 'tool.completed', data: { callId, status, output, ...(diff && { diff }) } },
      ];
    }
    case 'usage': {
      const { type: _type, ...data } = line;
      return [{ type: 'usage.updated', data }];
    }
    case 'notice':
      return [{ type: 'notice', data: { code: line.code ?? 'HARNESS_NOTICE', message: line.message } }];
  }
}

function failureOf(name: string, exit: ProcessExit, reported: ErrorLine | undefined): ProtocolError {
  const { exitCode, signal, stderrTail } = exit;
  const sentences = [
    signal ? `${name} was ended by ${signal}.` : `${name} exited with code ${exitCode}.`,
    reported && `It reported: ${clip(reported.message, 2000)}`,
    stderrTail.trim() && `Its last error output: ${stderrTail.trim()}`,
  ];
  return new ProtocolError('PROVIDER_ERROR', sentences.filter(Boolean).join(' '), {
    details: { exitCode, signal, stderrTail },
  });
}
