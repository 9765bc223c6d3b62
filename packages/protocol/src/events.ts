import { z } from 'zod';
import { ActionResponseSchema, ActionSchema } from './action.ts';
import { ArtifactSchema } from './artifact.ts';
import { IdSchema, JsonObjectSchema, JsonSchema, TimeSchema } from './common.ts';
import { ExecutionErrorSchema } from './errors.ts';
import { SubmissionSchema, UsageSchema } from './execution.ts';
import { CallIdSchema, ToolCallSchema } from './tool-call.ts';

const parentCallId = z.string().min(1).optional().describe('The tool call whose subagent produced this.');
const messageId = z.string().min(1).describe('Names one message within its execution.');
const delta = z.string().describe('The next piece. Where the pieces are cut is no promise.');
const actionId = IdSchema.describe("The action's id.");
const inputId = IdSchema.describe('Names one added input within its execution.');
const step = z.int().min(1).describe("The command's place in the environment's `setup`, from 1.");
const attempt = z.int().min(1).describe('Counts the checks of the execution, from 1.');
const exitCode = z.union([z.int(), z.null()]).describe('Its exit code, or null if a signal ended it.');
const reason = z.string().optional().describe('The reason that the cancel request gave.');

/** Every event type of this version, with its meaning and the schema of its `data`. */
export const EVENT_TYPES = {
  'run.queued': {
    meaning: 'The execution was accepted. Always the first event.',
    data: z.object(SubmissionSchema.shape),
  },
  'run.starting': { meaning: 'Its turn has come, and the harness is being prepared.', data: z.object({}) },
  'run.started': { meaning: 'The harness is being given the task.', data: z.object({}) },
  'run.rerouted': {
    meaning: 'A fallback provider took the execution over.',
    data: z.object({
      providerId: IdSchema.describe('The provider that takes over.'),
      fallback: z.int().min(0).optional().describe('Its index in `effectiveConfig.fallbacks`.'),
      model: z.string().optional().describe("That fallback's model, if it has one."),
      endpoint: IdSchema.optional().describe("That fallback's endpoint, if it has one."),
      error: ExecutionErrorSchema,
    }),
  },
  'run.suspended': {
    meaning: 'The harness is gone, and the execution is not over. It goes on once no action is pending.',
    data: z.object({
      reason: z.string().describe('`idle` (a long wait), `shutdown` or `restart`. The set is open.'),
      actionIds: z.array(IdSchema).describe('The actions whose outcome the harness never heard.'),
    }),
  },
  'run.resumed': {
    meaning:
      'The work goes on: a new harness process is given the task with what was decided, or a check is repeated.',
    data: z.object({}),
  },
  'run.cancelling': {
    meaning: 'A cancel was accepted, and the work is being stopped.',
    data: z.object({ reason }),
  },
  'run.completed': {
    meaning: 'Terminal: the turn finished.',
    data: z.object({ result: JsonSchema.optional() }),
  },
  'run.failed': { meaning: 'Terminal: the turn failed.', data: z.object({ error: ExecutionErrorSchema }) },
  'run.cancelled': { meaning: 'Terminal: the work has stopped after a cancel.', data: z.object({ reason }) },
  'input.received': {
    meaning: 'More input was added to the execution, and the agent does not have it yet.',
    data: z.object({ inputId, input: SubmissionSchema.shape.input }),
  },
  'input.delivered': { meaning: 'The agent has been given an added input.', data: z.object({ inputId }) },
  'setup.started': {
    meaning: "A command of the conversation's environment begins, before any model is called.",
    data: z.object({ step, command: z.string().describe('As the environment has it.') }),
  },
  'setup.output.delta': {
    meaning: 'More output of a setup command, with secrets masked.',
    data: z.object({ step, text: delta }),
  },
  'setup.completed': { meaning: 'A setup command is over.', data: z.object({ step, exitCode }) },
  'check.started': {
    meaning:
      'The turn is over, and its check begins. It is logged again if a restart cuts the check off. `result` is what the execution will have if the check passes.',
    data: z.object({ attempt, result: JsonSchema.optional() }),
  },
  'check.completed': {
    meaning: 'A check is over.',
    data: z.object({
      attempt,
      passed: z.boolean().describe('Whether it exited with 0.'),
      exitCode,
      output: z.string().describe('The end of what it wrote, standard error included.'),
      truncated: z.boolean().optional().describe('True when `output` lacks the start.'),
    }),
  },
  'output.text.delta': {
    meaning: 'More text of a message.',
    data: z.object({ messageId, text: delta, parentCallId }),
  },
  'output.text.done': {
    meaning: 'A message is over.',
    data: z.object({
      messageId,
      text: z.string().describe('Its deltas joined, up to `limits.maxMessageLength`.'),
      truncated: z.boolean().optional().describe('True when `text` holds only the start of the message.'),
      continues: z
        .boolean()
        .optional()
        .describe(
          "True when this is the rest of the agent's last message, which the model's output limit cut.",
        ),
      parentCallId,
    }),
  },
  'output.reasoning.delta': {
    meaning: "More of the model's reasoning.",
    data: z.object({ messageId, text: delta, parentCallId }),
  },
  'tool.started': {
    meaning: 'The agent called a tool. The call may still wait for approval.',
    data: z.object({ ...ToolCallSchema.shape, parentCallId }),
  },
  'tool.output.delta': {
    meaning: 'More output of a running tool.',
    data: z.object({ callId: CallIdSchema, text: delta, parentCallId }),
  },
  'tool.completed': {
    meaning: 'A tool call is over.',
    data: z.object({
      callId: CallIdSchema,
      status: z
        .enum(['succeeded', 'failed', 'denied', 'cancelled'])
        .describe(
          '`denied`: it never ran. `cancelled`: the execution ended or was suspended before it reported.',
        ),
      output: z.string().describe('What the tool returned, as text.'),
      diff: z.string().optional().describe('The change that an `edit` made, as a unified diff.'),
      parentCallId,
    }),
  },
  'plan.updated': {
    meaning: "The agent's plan, which replaces any earlier one.",
    data: z.object({
      steps: z
        .array(
          z.object({
            text: z.string().describe('What the step is.'),
            status: z.enum(['pending', 'in_progress', 'completed']).describe('How far it has come.'),
          }),
        )
        .describe('The whole plan, in order.'),
      parentCallId,
    }),
  },
  'usage.updated': { meaning: 'The totals so far, which replace any earlier ones.', data: UsageSchema },
  'artifact.created': { meaning: 'The execution produced something.', data: ArtifactSchema },
  'action.required': {
    meaning: "The execution waits for an approval, for answers, or for the result of an application's tool.",
    data: ActionSchema,
  },
  'action.responded': {
    meaning: 'An action was answered.',
    data: z.object({ actionId, ...ActionResponseSchema.shape }),
  },
  'action.withdrawn': {
    meaning: 'An action no longer takes an answer, and counts as refused.',
    data: z.object({
      actionId,
      reason: z
        .string()
        .describe('`timeout`, `execution_ended` or `provider` (the harness took it back). The set is open.'),
    }),
  },
  notice: {
    meaning: 'Something worth knowing that does not end the execution, such as a retry or lost context.',
    data: z.object({
      code: z.string().min(1).describe('A stable code. The set is open.'),
      message: z.string().describe('For a person to read.'),
    }),
  },
  'provider.event': {
    meaning: 'Native detail that has no portable form. Portable clients pass over it.',
    data: z.object({
      name: z.string().min(1).describe('Begins with a namespace of the provider and a dot.'),
      payload: JsonSchema,
    }),
  },
} as const;

export type EventType = keyof typeof EVENT_TYPES;
export type EventData<Type extends EventType> = z.infer<(typeof EVENT_TYPES)[Type]['data']>;

const envelope = {
  id: IdSchema.describe('An opaque id, the same on every replay.'),
  executionId: IdSchema.describe('The execution that it belongs to.'),
  sequence: z.int().min(1).describe('Its place in the log of the execution: from 1, with no gaps.'),
  time: TimeSchema.describe('When it was recorded. Order goes by `sequence`, not by this.'),
};
type Envelope = z.infer<z.ZodObject<typeof envelope>>;

/** An event before the store has numbered it. */
export type EventDraft<Type extends EventType = EventType> = {
  [Each in Type]: { type: Each; data: EventData<Each> };
}[Type];

export type ExecutionEvent<Type extends EventType = EventType> = Envelope & EventDraft<Type>;

const componentName = (type: string): string =>
  type.replace(/(?:^|\.)(\w)/g, (_, letter: string) => letter.toUpperCase()).replace(/(?:Event)?$/, 'Event');

/** Client generators give a type only to a schema that has a name. */
const named = (type: string, data: z.ZodType): z.ZodType =>
  data.meta()?.id
    ? data
    : data.meta({ id: `${componentName(type)}Data`, description: `What a \`${type}\` event says.` });

const [first, ...rest] = Object.entries(EVENT_TYPES).map(([type, { meaning, data }]) =>
  z
    .object({
      ...envelope,
      type: z.literal(type).describe('Tells the form of `data`.'),
      data: named(type, data),
    })
    .meta({ id: componentName(type), description: meaning }),
);

const KnownEventSchema = z
  .discriminatedUnion('type', [first as NonNullable<typeof first>, ...rest])
  .meta({ id: 'KnownEvent', description: 'An event of a type that this version defines.' });

const UnknownEventSchema = z
  .object({
    ...envelope,
    type: z
      .string()
      .min(1)
      .refine((type) => !Object.hasOwn(EVENT_TYPES, type), { abort: true })
      .meta({ description: 'Any type but the known ones.', not: { enum: Object.keys(EVENT_TYPES) } }),
    data: JsonObjectSchema.describe('Defined by the later version.'),
  })
  .meta({ id: 'UnknownEvent', description: 'An event of a later version. Clients pass over it.' });
export type UnknownEvent = z.infer<typeof UnknownEventSchema>;

export const EventSchema = z
  .union([KnownEventSchema, UnknownEventSchema])
  .meta({ id: 'Event', description: 'One entry in the log of an execution.' }) as z.ZodType<
  ExecutionEvent | UnknownEvent
>;

export function isKnownEvent(event: ExecutionEvent | UnknownEvent): event is ExecutionEvent {
  return Object.hasOwn(EVENT_TYPES, event.type);
}
