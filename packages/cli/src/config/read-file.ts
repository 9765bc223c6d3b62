import { isAbsolute } from 'node:path';
import type { WrittenFile } from '@harness-runtime/formats/internal';
import { defaultConfigFile } from '../defaults.ts';
import { systemCodeOf } from '../exit.ts';
import { type ConfigFile, ConfigFileSchema } from './schema.ts';
import { readYamlFile } from './yaml-file.ts';

export type ConfigSource = WrittenFile<ConfigFile>;

/** Never looks in the current directory: a cloned repository must not choose the commands that run. */
export async function readConfigFile(option: string | undefined): Promise<ConfigSource | undefined> {
  const named = option ?? (process.env.HARNESS_CONFIG || undefined);
  // An empty or relative HOME would put the default file in the current directory.
  if (named === undefined && !isAbsolute(defaultConfigFile())) return undefined;
  return readYamlFile(named ?? defaultConfigFile(), 'config file', ConfigFileSchema).catch((error: Error) => {
    if (named === undefined && systemCodeOf(error.cause) === 'ENOENT') return undefined;
    throw error;
  });
}
