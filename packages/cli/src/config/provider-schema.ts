import { IdSchema } from '@harness-runtime/protocol';
import { AcpEntrySchema, CommandEntrySchema, VariableNameSchema } from '@harness-runtime/providers/internal';
import { z } from 'zod';
import { HARNESS_IDS } from '../harnesses.ts';

export const TRANSPORTS = ['acp', 'command', 'terminal', 'remote', 'module'] as const;

export const ModelApiSchema = z.enum(['anthropic', 'openai', 'openai-chat', 'gemini']);

export const BaseUrlSchema = z.url({
  protocol: /^https?$/,
  error: 'must be a URL that begins with http:// or https://',
});

/** The keys of every type together, so that a slip is reported against one list. `KEYS` says which each type takes. */
export const ProviderSchema = z
  .strictObject({
    type: z
      .enum([...HARNESS_IDS, ...TRANSPORTS])
      .describe(
        'A built-in harness, or the transport of one of your own. Needed for an id that is not built in.',
      ),
    endpoint: z
      .string()
      .describe("A name under `endpoints`. The vendor's usual environment variables if absent."),
    ...AcpEntrySchema.shape,
    ...CommandEntrySchema.shape,
    command: z
      .string()
      .min(1)
      .describe(
        'The program, with no arguments: a name on PATH, or a path, which may be relative to this file. For a built-in harness, if absent: the installed tested version, else the one on PATH.',
      ),
    contextWindow: z.int().min(4096).describe("For `agent`: the model's window, in tokens."),
    enabled: z.boolean().describe('For `terminal`, which is off until this is true.'),
    url: BaseUrlSchema.describe('For `remote`: the address of the other Harness Runtime.'),
    apiKeyEnv: VariableNameSchema.describe('For `remote`: the environment variable that holds its key.'),
    providerId: IdSchema.describe('For `remote`: the provider there. The same id as here if absent.'),
    module: z
      .string()
      .min(1)
      .describe(
        'For `module`: a package that is installed beside this file or above it, or the path of a package or a file. It runs as the server.',
      ),
    options: z
      .record(z.string(), z.unknown())
      .describe('For `module`: given to the function that it exports.'),
  })
  .partial();
export type ProviderConfig = z.infer<typeof ProviderSchema>;

export const KEYS = {
  harness: ['endpoint', 'model', 'command', 'env'],
  agent: ['endpoint', 'model', 'env', 'contextWindow'],
  acp: ['endpoint', ...Object.keys(AcpEntrySchema.shape)],
  command: ['endpoint', ...Object.keys(CommandEntrySchema.shape)],
  terminal: ['enabled', 'command', 'args', 'env'],
  remote: ['url', 'apiKeyEnv', 'providerId'],
  module: ['module', 'options', 'endpoint', 'model'],
};
