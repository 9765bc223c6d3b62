import type { Command, SessionHost, Turn } from '@harness-runtime/core';
import type { ProtocolError } from '@harness-runtime/protocol';
import { type HarnessProcess, startHarnessProcess } from './harness-process.ts';
import { HeldNotices } from './held-notices.ts';

interface TurnTranslator<Outcome> {
  /** Gives the outcome with the last message of the turn. */
  handle(message: Record<string, unknown>): Promise<Outcome | undefined>;
  /** For a turn that the process does not live to end. */
  abandon?(): Promise<void>;
}

type Ending<Outcome> = Outcome | { error: ProtocolError };

/** A harness whose messages all belong to the running turn, until one of them ends it. */
interface TurnProcess<Outcome> extends HarnessProcess {
  /** Gives the translator each message from now on. The process must be alive. */
  follow(turn: Turn, translator: TurnTranslator<Outcome>): Promise<Ending<Outcome>>;
  releaseNotices(turn: Turn): Promise<void>;
}

interface TurnProcessOptions {
  name: string;
  command: Command;
  onIdleMessage(message: Record<string, unknown>): void;
}

export async function startTurnProcess<Outcome>(
  host: SessionHost,
  { name, command, onIdleMessage }: TurnProcessOptions,
): Promise<TurnProcess<Outcome>> {
  const notices = new HeldNotices();
  let active:
    | { turn: Turn; translator: TurnTranslator<Outcome>; settle(end: Ending<Outcome>): void }
    | undefined;

  const harness = await startHarnessProcess(host, {
    name,
    command,
    async onMessage(message) {
      const current = active;
      if (!current) return onIdleMessage(message);
      const outcome = await current.translator.handle(message);
      if (!outcome) return;
      active = undefined;
      current.settle(outcome);
    },
    onNotice: (notice) => notices.report(notice, active?.turn),
  });
  return {
    ...harness,
    ended: harness.ended.then(async (error) => {
      await active?.translator.abandon?.();
      active?.settle({ error });
      return error;
    }),
    follow: (turn, translator) =>
      new Promise((settle) => {
        active = { turn, translator, settle };
      }),
    releaseNotices: (turn) => notices.release(turn),
  };
}
