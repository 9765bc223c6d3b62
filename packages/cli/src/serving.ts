import { once } from 'node:events';
import type { Runtime } from '@harness-runtime/core';
import { type Authenticate, createApp, listen } from '@harness-runtime/server';
import { interruption, messageOf, systemCodeOf } from './exit.ts';

export interface ServingOptions {
  host: string;
  port: number;
  authenticate: Authenticate;
  /** Lines to print under the URL. */
  notes: string[];
}

/** Serves until a signal comes, and closes the runtime whatever happens. */
export async function serveUntilStopped(runtime: Runtime, options: ServingOptions): Promise<void> {
  const stopped = once(interruption(), 'abort');
  const app = createApp(runtime, { authenticate: options.authenticate });
  const listener = await listen(app, options).catch(async (cause) => {
    await runtime.close();
    throw new Error(explain(cause, options), { cause });
  });
  console.log([`Listening on ${listener.url}`, ...options.notes].join('\n'));
  await stopped;
  console.log('Stopping.');
  await runtime.close().finally(() => listener.close());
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
