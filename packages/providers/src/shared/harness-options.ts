import { realpath } from 'node:fs/promises';
import type { Command, ModelEndpoint, SessionContext } from '@harness-runtime/core';

/** What every provider of a real harness is made with. */
export interface HarnessOptions {
  /** The provider's id, for running one harness under several configurations. */
  id?: string | undefined;
  /** A path, or a name to find on PATH. A function is asked each time, so it can notice a later install. */
  command?: string | (() => Promise<string>) | undefined;
  /** The model for requests that name none. */
  model?: string | undefined;
  /** For a runtime with no gateway. The agent's shell may be able to find this key. */
  endpoint?: ModelEndpoint | undefined;
  /** Where `harness login` keeps this harness's own sign-in, which is used when there is no endpoint. */
  loginDirectory?: string | undefined;
  /** Further variables for the harness and for the commands that it runs. */
  env?: Readonly<Record<string, string>> | undefined;
}

/** The gateway's endpoint comes before the provider's own. */
export function optionsFor(context: SessionContext, options: HarnessOptions): HarnessOptions {
  return { ...options, endpoint: context.endpoint ?? options.endpoint };
}

/** The one variable that decides which program is run. */
export function searchPathOf({ env }: HarnessOptions): Record<string, string> {
  return env?.PATH === undefined ? {} : { PATH: env.PATH };
}

export async function commandOf({ command }: HarnessOptions, entry: { command: string }): Promise<string> {
  return typeof command === 'function' ? command() : (command ?? entry.command);
}

/** A path that leads to JavaScript runs on this process's Node, since the one on PATH may be missing or old. */
export async function launchOf(
  options: HarnessOptions,
  entry: { command: string },
  args: string[],
): Promise<Command> {
  const command = await commandOf(options, entry);
  const file = command.includes('/') ? await realpath(command).catch(() => '') : '';
  return /\.[cm]?js$/.test(file) ? { command: process.execPath, args: [file, ...args] } : { command, args };
}
