import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export const DEFAULT_PORT = 4310;
export const DATABASE_FILE = 'harness.db';
export const ADDRESS_FILE = 'server.url';
export const STORE_FILE = 'store.url';

export function defaultDataDir(): string {
  return process.env.HARNESS_DATA_DIR || userDirectory('XDG_DATA_HOME', '.local/share');
}

export function defaultStateDir(): string {
  return userDirectory('XDG_STATE_HOME', '.local/state');
}

export function defaultConfigFile(): string {
  return join(userDirectory('XDG_CONFIG_HOME', '.config'), 'config.yaml');
}

/** XDG calls a relative path invalid, and here it would let the current directory supply a config file. */
function userDirectory(variable: string, underHome: string): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homedir(), underHome), 'harness-runtime');
}
