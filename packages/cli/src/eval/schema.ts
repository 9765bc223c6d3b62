import { ConfigSchema, IdSchema } from '@harness-runtime/protocol';
import { VariableNameSchema } from '@harness-runtime/providers/internal';
import { z } from 'zod';
import { EnvironmentFileSchema } from '../config/environment-file.ts';

const { check, limits, policy, model, endpoint, effort, instructions, options, trustWorkspace } =
  ConfigSchema.shape;

const TextSchema = z.string().regex(/\S/, 'is empty');
const NameSchema = TextSchema.max(200);

/** Text alone stands for the mapping's main key. Unlike a union, this keeps each fault at its own key. */
function orText<Schema extends z.ZodType>(key: string, schema: Schema) {
  return z.preprocess((value) => (typeof value === 'object' ? value : { [key]: value }), schema);
}

const CandidateSchema = orText(
  'provider',
  z.strictObject({
    name: NameSchema.optional(),
    provider: IdSchema.optional(),
    profile: IdSchema.optional(),
    // Every other key is one of an execution's config, and is passed on as it is.
    model,
    endpoint,
    effort,
    instructions,
    options,
    trustWorkspace,
  }),
);

const SharedSchema = z.strictObject({
  repository: TextSchema.optional(),
  ref: TextSchema.optional(),
  submodules: z.boolean().optional(),
  credentials: z.strictObject({ username: z.string(), passwordEnv: VariableNameSchema }).optional(),
  environment: z
    .union([TextSchema, EnvironmentFileSchema], 'must be an id, a file, or a mapping with "setup"')
    .optional(),
  check: orText('command', check.unwrap()).optional(),
  limits,
  policy: policy.unwrap().omit({ timeoutMs: true }).optional(),
});

const TaskSchema = z.strictObject({ name: NameSchema, prompt: TextSchema, ...SharedSchema.shape });

export const EvalFileSchema = z.strictObject({
  candidates: z.array(CandidateSchema).min(1, 'must name at least one'),
  repeats: z.int().min(1).optional(),
  defaults: SharedSchema.nullish(),
  tasks: z.array(TaskSchema).min(1, 'must have at least one'),
});
export type EvalFile = z.infer<typeof EvalFileSchema>;
