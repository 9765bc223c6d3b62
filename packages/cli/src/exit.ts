export const EXIT = { success: 0, failure: 1, usage: 2, detached: 3, cancelled: 130 } as const;

/** The command line or the config file is wrong, and nothing was started. */
export class UsageError extends Error {}

export function systemCodeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/**
 * Aborts on Ctrl-C, SIGTERM or a closed terminal. From this call on those no longer end the process, however often
 * they come, so that the caller can clean up. The `cause` of its reason names the signal.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () =>
      controller.abort(new DOMException('Interrupted.', { name: 'AbortError', cause: name })),
    );
  return controller.signal;
}

/** For a command that streams, and so also stops when its reader leaves, as `head` does. */
export function interruptionOrClosedOutput(): AbortSignal {
  const readerLeft = new AbortController();
  process.stdout.once('error', () => readerLeft.abort());
  return AbortSignal.any([interruption(), readerLeft.signal]);
}
