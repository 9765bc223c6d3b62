import { createHash } from 'node:crypto';
import type { SaveEnvironmentRequest } from '@harness-runtime/protocol/deployment';
import type { Client } from '@harness-runtime/sdk';
import { readEnvironmentFile } from './config/environment-file.ts';
import { UsageError } from './exit.ts';

/** The id of a server's environment, or what a file holds. */
export type EnvironmentChoice = string | SaveEnvironmentRequest;

/** Its form alone tells a file from an id, so that no file in the directory can stand in for a saved environment. */
export function isEnvironmentFile(given: string): boolean {
  return /\/|\.(ya?ml|jsonc?|toml)$/i.test(given);
}

/** Reads the value of `--env`. */
export async function readEnvironment(given: string | undefined): Promise<EnvironmentChoice | undefined> {
  return given !== undefined && isEnvironmentFile(given) ? readEnvironmentFile(given) : given;
}

/** For a command that runs with no server, where nothing has been saved. */
export function requireEnvironmentFile(choice: EnvironmentChoice | undefined): void {
  if (typeof choice !== 'string') return;
  throw new UsageError(
    `With no server there is no saved environment ${JSON.stringify(choice)}. Give --env a file, such as environment.yaml or ./${choice}.`,
  );
}

/**
 * Saves a file's environment under an id that comes from its content. So the same file finds its cached setup again,
 * and replaces no environment that somebody has named. The id tells nothing of the secrets' values.
 */
export async function environmentIdOf(
  client: Client,
  choice: EnvironmentChoice | undefined,
): Promise<string | undefined> {
  if (typeof choice !== 'object') return choice;
  const content = JSON.stringify({ ...choice, secrets: Object.keys(choice.secrets ?? {}) });
  const id = `file-${createHash('sha256').update(content).digest('hex').slice(0, 16)}`;
  return (await client.saveEnvironment(id, choice)).id;
}
