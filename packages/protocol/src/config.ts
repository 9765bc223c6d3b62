import { z } from 'zod';
import {
  CountSchema,
  DurationSchema,
  IdSchema,
  JsonObjectSchema,
  type ObjectBuilder,
  replyObject,
  requestObject,
} from './common.ts';
import {
  McpServersSchema,
  RecordedMcpServersSchema,
  RecordedSkillSchema,
  SkillSchema,
} from './extensions.ts';
import { MAX_RULES, RULE_FIELDS } from './rules.ts';

const DecisionSchema = z.enum(['ask', 'allow', 'deny']);
export type Decision = z.infer<typeof DecisionSchema>;

const policy = (object: ObjectBuilder, prefix: string) =>
  object({
    default: DecisionSchema.optional().describe('The decision when no rule matches. `ask` if absent.'),
    rules: z
      .array(
        object({
          ...RULE_FIELDS,
          decision: DecisionSchema.describe('What happens to a matching call.'),
        }).meta({ id: `${prefix}PolicyRule`, description: 'A decision for the tool calls that match.' }),
      )
      .max(MAX_RULES)
      .optional()
      .describe('Among the rules that match, `deny` beats `ask` beats `allow`. Their order does not matter.'),
    timeoutMs: DurationSchema.optional().describe(
      'How long an action waits before it is withdrawn and counts as refused. Without limit if absent.',
    ),
  }).meta({
    id: `${prefix}Policy`,
    description: 'Which tool calls run unasked, wait for approval, or are refused.',
  });

const limits = (object: ObjectBuilder, prefix: string) =>
  object({
    timeoutMs: DurationSchema.optional().describe(
      'Working time. Time in the queue and time with an action pending do not count.',
    ),
    maxSteps: CountSchema.optional().describe('Tool calls, refused ones and those of subagents included.'),
    maxTokens: z.int().min(1).optional().describe('Input and output tokens together.'),
    maxCostUsd: z.number().positive().optional().describe('Model cost in US dollars.'),
  }).meta({
    id: `${prefix}Limits`,
    description: 'Passing any of these fails the execution with LIMIT_EXCEEDED.',
  });

const tool = (object: ObjectBuilder, prefix: string) =>
  object({
    name: z
      .string()
      .regex(/^\P{Cc}{1,128}$/u, 'must be 1 to 128 characters, and none a control character')
      .describe('Actions, events and the policy use this name, whatever a harness makes of it.'),
    description: z
      .string()
      .max(32_768)
      .optional()
      .describe('Tells the agent what it does, and when to call it.'),
    inputSchema: JsonObjectSchema.describe(
      'A JSON Schema of type `object`. Input that misses it goes back to the agent.',
    ),
  }).meta({ id: `${prefix}Tool`, description: 'A function of the application, which the agent may call.' });

export const CommandSchema = z
  .string()
  .max(32_768)
  .regex(/\S/, 'must not be blank')
  .refine((command) => !command.includes('\0'), 'must have no NUL character');

const check = (object: ObjectBuilder, prefix: string) =>
  object({
    command: CommandSchema.describe('A shell command, which passes if it exits with 0.'),
    maxAttempts: z
      .int()
      .min(1)
      .max(100)
      .optional()
      .describe('How often it may fail, the last time failing the execution as CHECK_FAILED. 1 if absent.'),
  }).meta({
    id: `${prefix}Check`,
    description:
      'A command that runs in the workspace after the turn. A failure goes back to the agent with the end of its output. Needs the feature `checks`.',
  });

const config = <Skills extends z.ZodType, Servers extends z.ZodType>(
  object: ObjectBuilder,
  skill: Skills,
  servers: Servers,
  prefix = '',
) =>
  object({
    model: z.string().min(1).max(256).optional().describe("The model. The provider's default if absent."),
    endpoint: IdSchema.optional().describe(
      "The id of the model endpoint. The provider's default if absent. Needs the feature `endpoints`.",
    ),
    instructions: z.string().optional().describe("Text added to the harness's system prompt."),
    skills: z.array(skill).max(100).optional().describe('Agent Skills. Implies `extension.skills`.'),
    mcpServers: servers.optional().describe('MCP servers by name. Implies `extension.mcp`.'),
    tools: z
      .array(tool(object, prefix))
      .max(128)
      .optional()
      .describe(
        "The application's own functions. Each call is an action of the kind `tool`. Implies `extension.tools`.",
      ),
    mode: z
      .enum(['plan'])
      .optional()
      .describe(
        'With `plan`, the agent can read and cannot change the workspace, and its `finalOutput` is the plan. Implies `execution.plan`.',
      ),
    effort: z
      .enum(['low', 'medium', 'high', 'max'])
      .optional()
      .describe("How hard the model thinks. The harness's default if absent. Implies `model.effort`."),
    trustWorkspace: z
      .boolean()
      .optional()
      .describe(
        'Also load what can run code from the workspace: hooks, plugins, MCP servers, subagents and slash commands. `true` implies `workspace.trust`.',
      ),
    recovery: z
      .enum(['safe', 'always', 'never'])
      .optional()
      .describe(
        "What happens to a turn that a restart cuts off. `safe`, the default, goes on unless a call with side effects was under way. `always` goes on, and tells the agent that this call's outcome is unknown. `never` fails as INTERRUPTED. `safe` and `always` imply `execution.resume`.",
      ),
    check: check(object, prefix).optional(),
    policy: policy(object, prefix).optional(),
    limits: limits(object, prefix).optional(),
    outputSchema: JsonObjectSchema.optional().describe(
      'A JSON Schema (draft 2020-12) that `result` must fit. Implies `output.structured`.',
    ),
    fallbacks: z
      .array(
        z.union([
          IdSchema,
          object({
            providerId: IdSchema.describe('The provider to try.'),
            model: z.string().min(1).max(256).optional().describe('Its model; its default if absent.'),
            endpoint: IdSchema.optional().describe('Its model endpoint; its default if absent.'),
            options: JsonObjectSchema.optional().describe('Its own settings.'),
          }).meta({
            id: `${prefix}Fallback`,
            description: 'A provider to fall back to, with settings of its own.',
          }),
        ]),
      )
      .max(8)
      .optional()
      .describe(
        'Providers to try in order when the one before is unavailable, or its model refuses, before any tool has run. Each gets this config, less `model`, `endpoint` and `options`. A provider may be named again.',
      ),
    options: JsonObjectSchema.optional().describe(
      "The provider's own settings. They are not secret. Those of `mock` are in `schemas/mock-options.json`.",
    ),
  });

export const ConfigSchema = config(requestObject, SkillSchema, McpServersSchema).meta({
  id: 'Config',
  description: 'Settings for one execution. Each is honoured or the request is refused.',
});
export type Config = z.infer<typeof ConfigSchema>;
export type Tool = NonNullable<Config['tools']>[number];
export type Check = NonNullable<Config['check']>;
export type Effort = NonNullable<Config['effort']>;
export type Policy = NonNullable<Config['policy']>;

export const EffectiveConfigSchema = config(
  replyObject,
  RecordedSkillSchema,
  RecordedMcpServersSchema,
  'Effective',
)
  .extend({
    profileId: IdSchema.optional().describe('The profile that it was started from, which may be gone.'),
    environmentId: IdSchema.optional().describe(
      'The environment that its conversation or its profile names.',
    ),
  })
  .meta({
    id: 'EffectiveConfig',
    description:
      'The settings that an execution runs with: defaults filled in, secrets left out. In an execution, `policy.default` is always present.',
  });
export type EffectiveConfig = z.infer<typeof EffectiveConfigSchema>;
