import type { Command, ProcessExit, SessionHost } from '@harness-runtime/core';
import { readJsonLines } from '@harness-runtime/host';
import { type EventData, ProtocolError } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import { isObject } from './values.ts';

/** A harness that speaks one JSON object per line on its standard streams. */
export interface HarnessProcess {
  send(message: unknown): void;
  /** Resolves, after the last message has been handled, with the error for any turn that is still open. */
  readonly ended: Promise<ProtocolError>;
  isAlive(): boolean;
  /** Closes its input and waits for it to exit. The core bounds the wait. */
  stop(): Promise<void>;
}

export interface HarnessProcessOptions {
  /** The harness, as messages name it. */
  name: string;
  command: Command;
  /** Reading pauses until it settles, so it must not wait for a person or for a later message. */
  onMessage(message: Record<string, unknown>): void | Promise<void>;
  onNotice(notice: EventData<'notice'>): void | Promise<void>;
}

export async function startHarnessProcess(
  host: SessionHost,
  { name, command, onMessage, onNotice }: HarnessProcessOptions,
): Promise<HarnessProcess> {
  const child = await host.spawn(command);
  let alive = true;

  async function readUntilExit(): Promise<ProtocolError> {
    try {
      for await (const lines of readJsonLines(child.stdout)) {
        for (const line of lines) {
          if ('invalid' in line) await onNotice(skipped(name, line.invalid));
          else if (isObject(line.value)) await onMessage(line.value);
          else await onNotice(skipped(name, Array.isArray(line.value) ? 'an array' : String(line.value)));
        }
      }
      return exitError(name, await child.exited);
    } catch (cause) {
      await child.kill();
      if (cause instanceof ProtocolError) return cause;
      return new ProtocolError('PROVIDER_ERROR', `Could not follow the output of ${name}: ${cause}`, {
        cause,
      });
    } finally {
      alive = false;
    }
  }

  const ended = readUntilExit();
  return {
    ended,
    send: (message) => child.write(`${oneLine(wellFormedJson(message))}\n`),
    isAlive: () => alive,
    async stop() {
      child.endInput();
      await ended;
    },
  };
}

/** The notice for output that cannot be used. Nothing that a harness prints is dropped without one. */
export function skipped(name: string, what: string): EventData<'notice'> {
  return {
    code: 'OUTPUT_SKIPPED',
    message: `Skipped output of ${name} that is not understood: ${clip(what, 200)}`,
  };
}

/** Half a surrogate pair, as cutting a text can leave, makes a strict parser drop the whole message unanswered. */
function wellFormedJson(message: unknown): string {
  return JSON.stringify(message).replace(/\\(?:\\|(ud[89a-f]..))/g, (whole, half) =>
    half ? '\ufffd' : whole,
  );
}

/** Node's `readline`, which many agents read with, also ends a line at these two characters. */
function oneLine(json: string): string {
  return json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}

function exitError(name: string, { exitCode, signal, stderrTail }: ProcessExit): ProtocolError {
  const how = signal ? `was ended by ${signal}` : `exited with code ${exitCode}`;
  const said = stderrTail.trim() ? `Its last error output: ${stderrTail.trim()}` : 'It printed no error.';
  return new ProtocolError('PROVIDER_ERROR', `${name} ${how} before it finished the turn. ${said}`, {
    details: { exitCode, signal, stderrTail },
  });
}
