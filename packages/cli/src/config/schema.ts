import { RuntimeLimitsSchema } from '@harness-runtime/core';
import { IdSchema } from '@harness-runtime/protocol';
import { z } from 'zod';
import { HARNESS_IDS } from '../harnesses.ts';
import { unknownKey } from './yaml-file.ts';

/** An object whose issue for an unknown key says which key was probably meant. */
function section<Shape extends z.ZodRawShape>(
  shape: Shape,
  unsupported: string[] = [],
): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const explain = (key: string): string =>
    unsupported.includes(key)
      ? 'is not supported by this version, which cannot honour it. Remove it'
      : unknownKey(key, known);
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? explain(issue.keys[0] ?? '') : undefined),
  });
}

const VariableNameSchema = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, with no $ and not its value');

export const BaseUrlSchema = z.url({
  protocol: /^https?$/,
  error: 'must be a URL that begins with http:// or https://',
});

const EndpointSchema = section({
  api: z.enum(['anthropic', 'openai', 'openai-chat', 'gemini']).describe('The API that the endpoint speaks.'),
  baseUrl: BaseUrlSchema.optional().describe(
    "The address, as that vendor's own SDK takes it. The vendor's own if absent.",
  ),
  apiKeyEnv: VariableNameSchema.optional().describe(
    'The environment variable that holds the key. No key is sent if absent.',
  ),
});

const ProviderSchema = section({
  type: z
    .enum([...HARNESS_IDS, 'acp'])
    .optional()
    .describe(
      'The harness to run, or `acp` for an agent of your own. Needed for an id that is not built in.',
    ),
  endpoint: z
    .string()
    .optional()
    .describe("A name under `endpoints`. The vendor's usual environment variables if absent."),
  model: z.string().min(1).max(256).optional().describe('The model for requests that name none.'),
  command: z
    .string()
    .min(1)
    .optional()
    .describe(
      'The program, with no arguments: a name on PATH, or a path, which may be relative to this file. If absent, the installed tested version, else the one on PATH.',
    ),
  args: z
    .array(z.string())
    .nullish()
    .describe('For the type `acp`: the arguments of `command`, which starts in the workspace.'),
  env: z
    .record(VariableNameSchema, z.string())
    .nullish()
    .describe('Further variables for the harness and for the commands that it runs.'),
});
export type ProviderEntry = z.infer<typeof ProviderSchema>;

const StoreSchema = section({
  survives: z
    .enum(['process-crash', 'power-loss'])
    .optional()
    .describe(
      'What every commit survives; `process-crash` if absent. `power-loss` waits for the disk at each commit.',
    ),
  retentionDays: z
    .number()
    .positive()
    .optional()
    .describe(
      'Deletes a conversation, with its files, once it has been idle this long. Kept for ever if absent.',
    ),
});

const ServerSchema = section({
  drainMs: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional()
    .describe('How long running turns may go on after SIGTERM; 20000 if absent.'),
  logLevel: z.enum(['info', 'error', 'silent']).optional().describe('What is logged; `info` if absent.'),
});

const WorkspacesSchema = section({
  roots: z
    .array(z.string().min(1))
    .nullish()
    .describe(
      'Directories under which a request may name a workspace or a repository to clone. None if absent. Each may be relative to this file.',
    ),
});

const FilesSchema = section({
  maxUploadBytes: z.int().min(1).optional().describe('The largest file that may be uploaded.'),
});

// YAML reads a heading with nothing under it as null.
export const ConfigFileSchema = section(
  {
    $schema: z.string().optional().describe('For editors: where the JSON Schema of this file is.'),
    endpoints: z.record(z.string(), EndpointSchema).nullish().describe('Model endpoints, by name.'),
    providers: z
      .record(IdSchema, ProviderSchema.nullable())
      .nullish()
      .describe('Settings of built-in providers, and further providers, by id.'),
    limits: section(RuntimeLimitsSchema.shape).nullish().describe('Limits of the runtime.'),
    workspaces: WorkspacesSchema.nullish().describe(
      'Which directories of this machine `serve` lets agents work in.',
    ),
    files: FilesSchema.nullish().describe('Limits on files.'),
    store: StoreSchema.nullish().describe('How `serve` keeps its records.'),
    server: ServerSchema.nullish().describe('How `serve` logs and stops.'),
  },
  ['sandbox'],
).meta({ title: 'Harness Runtime configuration', description: 'The config file of the harness command.' });
export type ConfigFile = z.infer<typeof ConfigFileSchema>;
