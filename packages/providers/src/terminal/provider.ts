import type { Command, Provider, Turn } from '@harness-runtime/core';
import { findProgram } from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { manifestOf } from '../shared/manifest.ts';
import { ADD_ON_HINT, hasAddOn, relayTo } from './relay.ts';
import { Shell } from './shell.ts';

export interface TerminalOptions {
  id?: string | undefined;
  /** A POSIX shell, or a program that leads to one, such as `docker`. Bash, with no startup files, if absent. */
  command?: string | undefined;
  args?: readonly string[] | undefined;
  env?: Readonly<Record<string, string>> | undefined;
}

const BARE_BASH = ['--noprofile', '--norc', '--noediting'];
const MAX_INPUT_BYTES = 65_536;
const MAX_CALL_OUTPUT_LENGTH = 16_384;

const NEW_SHELL = {
  code: 'SHELL_RESTARTED',
  message: 'The earlier shell is gone, with its directory, variables and jobs. This turn has a new one.',
};

/**
 * One living shell for each conversation, on a real terminal. Each input is a command.
 *
 * @example terminal({ id: 'box', command: 'docker', args: ['exec', '-it', 'box', 'bash'] })
 */
export function terminal({ id = 'terminal', command, args, env = {} }: TerminalOptions = {}): Provider {
  const launch: Command = { command: command ?? 'bash', args: args ?? (command ? [] : BARE_BASH), env };
  return {
    manifest: manifestOf(id, 'Terminal', {
      'event.streaming': 'native',
      'execution.cancel': 'native',
      'action.approval': 'native',
      'policy.enforce': 'native',
    }),
    settings: { modelApis: [] },
    async probe(host) {
      if (!(await hasAddOn(host)))
        return { readiness: { installed: false, authenticated: true, installHint: ADD_ON_HINT } };
      const program = await findProgram(launch.command, env.PATH ?? process.env.PATH);
      return { readiness: { installed: program !== undefined, authenticated: true } };
    },
    async open({ host, resumeToken, signal }) {
      const child = await host.spawn(relayTo(launch));
      const shell = new Shell(child);
      const abandon = (): void => void child.kill();
      signal.addEventListener('abort', abandon);
      await shell.start(launch.command).finally(() => signal.removeEventListener('abort', abandon));
      let isFirstTurn = true;
      return {
        isAlive: () => shell.isAlive,
        close: () => shell.leave(),
        async run(turn) {
          // The token resumes nothing. It records that there has been a shell, whose loss is worth a notice.
          if (isFirstTurn && resumeToken) await turn.emit({ type: 'notice', data: NEW_SHELL });
          else if (isFirstTurn) await turn.saveResumeToken('opened');
          isFirstTurn = false;
          await runCommand(shell, turn);
        },
      };
    },
  };
}

async function runCommand(shell: Shell, turn: Turn): Promise<void> {
  const { input: command, signal } = turn;
  assertTypeable(command);
  const cwd = await shell.directory();
  const callId = 'command';
  const call = { callId, name: 'shell', kind: 'execute' as const, input: { command, cwd } };
  await turn.emit({ type: 'tool.started', data: call });
  const approval = await turn.requestApproval(call);
  signal.throwIfAborted();
  if (!approval.approved)
    return turn.emit({ type: 'tool.completed', data: { callId, status: 'denied', output: approval.reason } });
  if (!shell.isAlive)
    throw new ProtocolError('PROVIDER_ERROR', 'The shell ended before the command ran. Send it again.');

  let tail = '';
  const onText = (text: string): Promise<void> => {
    tail += text;
    if (tail.length > MAX_CALL_OUTPUT_LENGTH) tail = `…${tail.slice(1 - MAX_CALL_OUTPUT_LENGTH)}`;
    return turn.emit({ type: 'output.text.delta', data: { messageId: 'output', text } });
  };
  const exitCode = await shell.run(command, onText, signal);
  signal.throwIfAborted();
  const output = (
    exitCode === 0 ? tail : `${tail.trimEnd()}\n[exit code ${exitCode}]`.trimStart()
  ).toWellFormed();
  await turn.emit({ type: 'output.text.done', data: { messageId: 'output' } });
  await turn.emit({ type: 'provider.event', data: { name: 'terminal.exit', payload: { exitCode } } });
  await turn.emit({
    type: 'tool.completed',
    data: { callId, status: exitCode === 0 ? 'succeeded' : 'failed', output },
  });
}

function assertTypeable(command: string): void {
  // A shell drops it, and so would run another text than the one that the policy judged.
  if (command.includes('\0'))
    throw new ProtocolError('PROVIDER_ERROR', 'A shell command cannot hold a NUL character. Remove it.');
  if (Buffer.byteLength(command) <= MAX_INPUT_BYTES) return;
  throw new ProtocolError(
    'LIMIT_EXCEEDED',
    `A command can be ${MAX_INPUT_BYTES} bytes long. Send a longer script as a file, and run that.`,
    { details: { limit: 'commandBytes', value: MAX_INPUT_BYTES } },
  );
}
