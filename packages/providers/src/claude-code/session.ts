import { randomUUID } from 'node:crypto';
import type { Command, Session, SessionContext, Turn, TurnResult } from '@harness-runtime/core';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { withLogin } from '../shared/login.ts';
import { startTurnProcess } from '../shared/turn-process.ts';
import { prepareCommand } from './command.ts';
import { controlRefusal, controlRequest, userPrompt } from './control.ts';
import { CLAUDE_CODE, NAME } from './entry.ts';
import { connectServers } from './mcp-servers.ts';
import { ControlReplySchema } from './messages.ts';
import { type Outcome, Translator } from './translator.ts';

/** The native session and, after a turn that succeeded, the entry that its history must reach. */
const RESUME_TOKEN = /^([\da-f-]{36})(?: ([\da-f-]{36}))?$/;

interface NativeSession extends Required<Pick<Session, 'isAlive' | 'close'>> {
  run(turn: Turn): Promise<TurnResult>;
  /** For one request at a time, while the session is being opened. Gives `undefined` when no reply came. */
  request(message: object): Promise<{ response?: unknown } | undefined>;
}

export async function openSession(context: SessionContext, options: HarnessOptions): Promise<Session> {
  const session = await resumeOrStart(context, options);
  const { mcpServers = {} } = context.config;
  if (Object.keys(mcpServers).length > 0) {
    await connectServers(mcpServers, async (message) => (await session.request(message))?.response);
  }
  return session;
}

async function resumeOrStart(
  context: SessionContext,
  options: HarnessOptions,
): Promise<NativeSession & { resumed: boolean }> {
  const { resumeToken, signal } = context;
  const command = await withLogin(CLAUDE_CODE, context.host, options, () => prepareCommand(context, options));
  const start = (sessionId: string, ...args: string[]): Promise<NativeSession> =>
    startSession(context, sessionId, { ...command, args: [...command.args, ...args] });

  const [, savedId, lastEntryId] = resumeToken?.match(RESUME_TOKEN) ?? [];
  if (savedId) {
    const reach = lastEntryId ? [`--resume-session-at=${lastEntryId}`] : [];
    const session = await start(savedId, `--resume=${savedId}`, ...reach);
    // Claude Code replies only once it has loaded the history, and exits if it cannot.
    if (await session.request(controlRequest('initialize'))) return { ...session, resumed: true };
    signal.throwIfAborted();
    await session.close();
  }
  const sessionId = randomUUID();
  return { ...(await start(sessionId, `--session-id=${sessionId}`)), resumed: false };
}

async function startSession(
  { host, config, signal }: SessionContext,
  sessionId: string,
  command: Command,
): Promise<NativeSession> {
  let onReply: ((reply: { response?: unknown } | undefined) => void) | undefined;

  const harness = await startTurnProcess<Outcome>(host, {
    name: NAME,
    command,
    onIdleMessage,
  });
  void harness.ended.then(() => onReply?.(undefined));

  function onIdleMessage({ type, request_id, response }: Record<string, unknown>): void {
    if (type === 'control_response') onReply?.(ControlReplySchema.safeParse(response).data ?? {});
    if (type === 'result') onReply?.(undefined);
    if (type === 'control_request' && typeof request_id === 'string')
      harness.send(controlRefusal(request_id));
  }

  async function run(turn: Turn): Promise<TurnResult> {
    turn.signal.throwIfAborted();
    if (!harness.isAlive()) throw await harness.ended;
    const translator = new Translator(turn, host, harness.send, config);
    const settled = harness.follow(turn, translator);
    const interrupt = (): void => translator.interrupt();
    turn.signal.addEventListener('abort', interrupt);
    harness.send(userPrompt(turn));
    await harness.releaseNotices(turn);
    await turn.saveResumeToken(sessionId);

    const outcome = await settled;
    turn.signal.removeEventListener('abort', interrupt);
    if ('error' in outcome) throw outcome.error;
    if (outcome.lastEntryId) await turn.saveResumeToken(`${sessionId} ${outcome.lastEntryId}`);
    return outcome.result === undefined ? {} : { result: outcome.result };
  }

  return {
    run,
    isAlive: harness.isAlive,
    // Claude Code writes the last of its history when its input ends.
    close: harness.stop,
    request: (message) =>
      new Promise((resolve) => {
        onReply = resolve;
        signal.addEventListener('abort', () => resolve(undefined), { once: true });
        if (signal.aborted || !harness.isAlive()) resolve(undefined);
        harness.send(message);
      }),
  };
}
