import { realpath } from 'node:fs/promises';
import type { Command, Host, ModelEndpoint, SessionContext } from '@harness-runtime/core';
import type { Readiness } from '@harness-runtime/protocol';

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
  /** Further variables for the harness and for the commands that it runs. */
  env?: Readonly<Record<string, string>> | undefined;
}

export interface HarnessFacts {
  /** What `harness install` takes. */
  id: string;
  /** Its usual name on PATH. */
  program: string;
  keyVariable: string;
}

/** The gateway's endpoint comes before the provider's own. */
export function optionsFor(context: SessionContext, options: HarnessOptions): HarnessOptions {
  return { ...options, endpoint: context.endpoint ?? options.endpoint };
}

export async function commandOf({ command }: HarnessOptions, { program }: HarnessFacts): Promise<string> {
  return typeof command === 'function' ? command() : (command ?? program);
}

/** A path that leads to JavaScript runs on this process's Node, since the one on PATH may be missing or old. */
export async function launchOf(
  options: HarnessOptions,
  facts: HarnessFacts,
  args: string[],
): Promise<Command> {
  const command = await commandOf(options, facts);
  const file = command.includes('/') ? await realpath(command).catch(() => '') : '';
  return /\.[cm]?js$/.test(file) ? { command: process.execPath, args: [file, ...args] } : { command, args };
}

export async function readinessOf(
  host: Host,
  options: HarnessOptions,
  facts: HarnessFacts,
): Promise<Readiness> {
  const result = await host.exec(await launchOf(options, facts, ['--version']));
  const version = result?.exitCode === 0 ? result.stdout.match(/\d+\.\d+\.\d+\S*/)?.[0] : undefined;
  // An endpoint of the operator's own, such as a local model server, may need no key.
  const authenticated = Boolean(options.endpoint?.apiKey || options.endpoint?.baseUrl);
  return {
    installed: result !== undefined,
    ...(version && { version }),
    authenticated,
    ...(!result && { installHint: `harness install ${facts.id}` }),
    ...(!authenticated && { authHint: `Set ${facts.keyVariable}, or give the provider an endpoint.` }),
  };
}
