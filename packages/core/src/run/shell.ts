import type { EventData } from '@harness-runtime/protocol';
import { onAbort } from '@harness-runtime/util/internal';
import type { EventWriter } from '../log/event-writer.ts';
import type { Command, SessionHost } from '../ports/host.ts';

/** As in a CI job, a line or a part of a pipeline that fails is a failure. Without bash, only the line counts. */
const START_SHELL =
  'exec 2>&1; if command -v bash >/dev/null; then exec bash --noprofile --norc -eo pipefail -c "$0" bash; fi; exec sh -ec "$0" sh';

const REFUSALS_EVERY_MS = 1000;
const MAX_EARLY_REFUSALS = 10;

interface ShellOptions extends Pick<Command, 'env'> {
  /** Ends the command and all that it started. */
  signal: AbortSignal;
  /** Takes standard output and standard error, in the order of their writing. The command waits for it. */
  onOutput(text: string): void | Promise<void>;
}

/** The host watches the command as it does an agent, and what it has to say is logged. Afterwards, `host.limits` is up to date. */
export async function runShellAsTurn(
  writer: EventWriter,
  host: SessionHost,
  command: string,
  options: ShellOptions,
): Promise<number | null> {
  const told = new Set<string>();
  function tell(notices: EventData<'notice'>[] = []): void {
    for (const data of notices) {
      if (!told.has(data.message)) writer.notify(data);
      told.add(data.message);
    }
  }
  await host.beginTurn?.();
  // A package manager that is refused may try again or hang in silence, so the reason cannot wait for its end.
  const watch = setInterval(() => {
    if (told.size < MAX_EARLY_REFUSALS) tell(host.takeRefusals?.());
  }, REFUSALS_EVERY_MS);
  try {
    const exitCode = await runShell(host, command, options);
    await host.limits?.check();
    return exitCode;
  } finally {
    clearInterval(watch);
    tell(await host.endTurn?.());
  }
}

/** Runs a user's command in the workspace, and leaves none of its processes. Gives null if a signal ended it. */
async function runShell(
  host: SessionHost,
  command: string,
  { env = {}, signal, onOutput }: ShellOptions,
): Promise<number | null> {
  // The command's words must not make the sandbox show a file.
  const child = await host.spawn({
    command: '/bin/sh',
    args: ['-c', START_SHELL, command],
    env,
    reads: [],
    isUntrusted: true,
  });
  const stopListening = onAbort(signal, () => void child.kill());
  try {
    child.endInput();
    const decoder = new TextDecoder();
    for await (const bytes of child.stdout) await onOutput(decoder.decode(bytes, { stream: true }));
    await onOutput(decoder.decode());
    return (await child.exited).exitCode;
  } finally {
    stopListening();
    await child.kill();
  }
}
