import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import type { Runtime } from '@harness-runtime/core';
import { type AppOptions, createApp, listen } from '@harness-runtime/server';
import { interruption, messageOf, systemCodeOf } from './exit.ts';

export interface ServingOptions {
  host: string;
  port: number;
  /** Lines to print under the URL. */
  notes: string[];
  /** Called last, with an address that this machine can open. */
  onReady?(url: string): void;
  /** Standard output is for `onReady` alone. */
  json?: boolean | undefined;
  drainMs?: number | undefined;
  /** Holds the URL while the server is up, for the commands that call it. */
  addressFile?: string;
}

export interface Served extends AppOptions {
  runtime: Runtime;
}

type App = ReturnType<typeof createApp>;

/** With the time to end the harnesses, it fits the 30 seconds that Kubernetes allows by default. */
const DEFAULT_DRAIN_MS = 20_000;

/** Serves until a signal comes. SIGTERM drains first; Ctrl-C, or any second signal, does not wait. */
export async function serveUntilStopped(open: () => Promise<Served>, options: ServingOptions): Promise<void> {
  const { addressFile } = options;
  const say = options.json ? console.error : console.log;
  const stop = interruption();
  // The port is taken first: an open runtime starts queued work, which a failure to listen would then cut off.
  const { promise: ready, resolve, reject } = Promise.withResolvers<App>();
  const listener = await listen(
    { fetch: async (request, env) => (await ready).fetch(request, env) },
    options,
  ).catch((cause) => {
    throw new Error(explain(cause, options), { cause });
  });
  try {
    const opening = open();
    opening.then(({ runtime, ...served }) => resolve(createApp(runtime, served)), reject);
    await ready;
    const { runtime } = await opening;
    // A full disk must not keep the server from serving reads.
    if (addressFile) await writeFile(addressFile, `${reachableAt(listener.url)}\n`).catch(() => {});
    say([`Listening on ${listener.url}`, ...options.notes].join('\n'));
    options.onReady?.(reachableAt(listener.url));

    if (!stop.aborted) await once(stop, 'abort');
    const drainMs = stop.reason.cause === 'SIGTERM' ? (options.drainMs ?? DEFAULT_DRAIN_MS) : 0;
    say(drainMs > 0 ? `Stopping. Running turns have ${drainMs} ms to finish.` : 'Stopping.');
    interruption().addEventListener('abort', () => void runtime.close().catch(() => {}));
    await runtime.close({ drainMs });
    if (addressFile) await rm(addressFile, { force: true });
  } finally {
    await listener.close();
  }
}

function reachableAt(url: string): string {
  return url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
}

function explain(error: unknown, { host, port }: ServingOptions): string {
  switch (systemCodeOf(error)) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop the program that holds it, or choose another with --port (0 takes a free one).`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
      return `${host} is not an address of this machine. Check --host.`;
    default:
      return `Could not listen on ${host}, port ${port}: ${messageOf(error)}`;
  }
}
