import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import type { Runtime } from '@harness-runtime/core';
import { type AppOptions, createApp, listen } from '@harness-runtime/server';
import { messageOf } from '@harness-runtime/util/internal';
import { interruption, systemCodeOf } from './exit.ts';
import { requestFilterOf } from './request-filter.ts';
import type { Role } from './roles.ts';

export interface ServingOptions {
  host: string;
  port: number;
  role?: Role;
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
/** The longest timer, of 24 days. */
const UNLIMITED_MS = 2 ** 31 - 1;

/** Serves until a signal comes. SIGTERM drains first; Ctrl-C, or any second signal, does not wait. */
export async function serveUntilStopped(open: () => Promise<Served>, options: ServingOptions): Promise<void> {
  const { addressFile, role = 'all' } = options;
  const filter = requestFilterOf(role);
  const say = options.json ? console.error : console.log;
  const stop = interruption();
  // The port is taken first: an open runtime starts queued work, which a failure to listen would then cut off.
  const { promise: ready, resolve, reject } = Promise.withResolvers<App>();
  const listener = await listen(
    {
      fetch: (request, env) =>
        filter.admit(request, env.outgoing as ServerResponse, async () => (await ready).fetch(request, env)),
    },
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
    const { drainMs: patience = role === 'worker' ? UNLIMITED_MS : DEFAULT_DRAIN_MS } = options;
    const drainMs = stop.reason.cause === 'SIGTERM' ? patience : 0;
    const hurry = interruption();
    hurry.addEventListener('abort', () => void runtime.close().catch(() => {}));
    const answered = filter.close();
    say(shutdownMessage(role, drainMs));
    await Promise.race([
      answered,
      setTimeout(drainMs, undefined, { signal: hurry, ref: false }).catch(() => {}),
    ]);
    await runtime.close({ drainMs: hurry.aborted ? 0 : drainMs });
    if (addressFile) await rm(addressFile, { force: true });
  } finally {
    await listener.close();
  }
}

function shutdownMessage(role: Role, drainMs: number): string {
  if (drainMs === 0) return 'Stopping.';
  if (drainMs === UNLIMITED_MS)
    return 'Stopping once running turns have finished. A second signal ends them now.';
  return `Stopping. ${role === 'api' ? 'Requests' : 'Running turns'} have ${drainMs} ms to finish.`;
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
