import { z } from 'zod';
import { IdSchema, TimeSchema } from '../common.ts';
import { CommandSchema } from '../config.ts';
import { nextCursor, PageQuerySchema } from '../pages.ts';
import type { Route } from '../routes.ts';

const VariableNameSchema = z
  .string()
  .regex(/^[A-Za-z_]\w{0,255}$/, 'must be letters, digits and _, and not begin with a digit');
const VariableValueSchema = z
  .string('must be text. Put it in quotes')
  .max(65_536)
  .refine((value) => !value.includes('\0'), 'must have no NUL character');

const setup = z
  .array(CommandSchema)
  .max(100)
  .describe('Shell commands, which run one after another in the workspace. The first that fails ends setup.');
const network = z
  .union([z.enum(['public', 'open', 'none']), z.array(z.string().min(1).max(300)).max(100)])
  .optional()
  .describe(
    "What setup can reach, written as `sandbox.network` is, and within what the operator allows. The agent's own rule if absent.",
  );

export const SaveEnvironmentRequestSchema = z
  .strictObject({
    setup,
    env: z
      .record(VariableNameSchema, VariableValueSchema)
      .optional()
      .describe('Variables of setup, the agent and checks. `PATH` is written as in `.venv/bin:$PATH`.'),
    secrets: z
      .record(VariableNameSchema, VariableValueSchema)
      .optional()
      .describe('Variables of setup alone. They are encrypted, masked in its output, and never shown again.'),
    network,
  })
  .meta({ id: 'SaveEnvironmentRequest', description: 'How to make a workspace ready for an agent.' });
export type SaveEnvironmentRequest = z.infer<typeof SaveEnvironmentRequestSchema>;

export const EnvironmentSchema = z
  .object({
    id: IdSchema.describe('What `environmentId` names.'),
    setup,
    env: z.record(z.string(), z.string()).describe('Variables of setup, the agent and checks.'),
    secretNames: z.array(z.string()).describe('The names of its secrets.'),
    network,
    createdAt: TimeSchema.describe('When it was first saved.'),
    updatedAt: TimeSchema.describe('When it was last saved.'),
  })
  .meta({
    id: 'Environment',
    description: 'Setup commands and variables, without the values of the secrets.',
  });
export type Environment = z.infer<typeof EnvironmentSchema>;

export const EnvironmentPageSchema = z
  .object({
    environments: z.array(EnvironmentSchema).describe('The items of this page, newest first.'),
    nextCursor,
  })
  .meta({ id: 'EnvironmentPage', description: 'A page of environments.' });
export type EnvironmentPage = z.infer<typeof EnvironmentPageSchema>;

const tag = 'Environments';

export const ENVIRONMENT_ROUTES = {
  saveEnvironment: {
    tag,
    method: 'PUT',
    path: '/v1/environments/{id}',
    summary: 'Create or replace an environment',
    description: "It belongs to the caller's tenant.",
    body: SaveEnvironmentRequestSchema,
    versioned: true,
    status: 200,
    reply: EnvironmentSchema,
    errors: ['STORAGE_EXHAUSTED'],
  },
  listEnvironments: {
    tag,
    method: 'GET',
    path: '/v1/environments',
    summary: 'List environments',
    description: "Gives the caller's environments, newest first.",
    query: PageQuerySchema,
    status: 200,
    reply: EnvironmentPageSchema,
  },
  getEnvironment: {
    tag,
    method: 'GET',
    path: '/v1/environments/{id}',
    summary: 'Get an environment',
    description: 'Gives it without the values of its secrets.',
    versioned: true,
    status: 200,
    reply: EnvironmentSchema,
    errors: ['NOT_FOUND'],
  },
  deleteEnvironment: {
    tag,
    method: 'DELETE',
    path: '/v1/environments/{id}',
    summary: 'Delete an environment',
    description: 'Its cached results go with it. A conversation that it has set up goes on.',
    versioned: true,
    status: 204,
    errors: ['NOT_FOUND'],
  },
} as const satisfies Record<string, Route>;
