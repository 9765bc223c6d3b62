import { CountSchema, JsonSchema } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import { MAX_TIMEOUT_SECONDS } from '../harness-directory.ts';

const type = <const Name extends string>(name: Name, meaning: string) => z.literal(name).describe(meaning);
const fileId = z.string().min(1).max(128).nullish().describe('The id of an uploaded file.');
const filename = z.string().nullish().describe('Its name in the working directory, for inline bytes.');

const PartSchema = z
  .discriminatedUnion('type', [
    z.object({
      type: z.enum(['input_text', 'output_text']).describe('Text of the user, or of the assistant.'),
      text: z.string().describe('The text of this part.'),
    }),
    z.object({
      type: type('input_file', 'A file, by `file_id` or as `file_data`.'),
      file_id: fileId,
      file_data: z.string().nullish().describe('Its bytes, as a `data:` URL in base64.'),
      filename,
    }),
    z.object({
      type: type('input_image', 'An image, by `file_id` or as `image_url`.'),
      file_id: fileId,
      image_url: z.string().nullish().describe('Its bytes, as a `data:` URL in base64. Nothing is fetched.'),
      filename,
    }),
  ])
  .meta({ id: 'InputPart', description: 'One part of a message.' });
export type InputPart = z.infer<typeof PartSchema>;

const MessageSchema = z.object({
  type: type('message', 'A message. It may be left out.').optional(),
  role: z
    .enum(['user', 'assistant', 'system', 'developer'])
    .describe('The last `user` message is the task. `system` and `developer` messages are instructions.'),
  content: z.union([z.string(), z.array(PartSchema)]).describe('Text, or parts.'),
});
export type InputMessage = z.infer<typeof MessageSchema>;

const AnswerSchema = z.object({
  type: type('input_response', 'The answer to the question on which `previous_response_id` ended.'),
  input_request_id: z.string().describe("The question's id."),
  answer: z.string().describe("An option's id, or any text for the kind `free_text`."),
});
export type Answer = z.infer<typeof AnswerSchema>;

const InputItemSchema = z
  .discriminatedUnion('type', [
    MessageSchema,
    AnswerSchema,
    z.object({
      type: type('item_reference', 'An item of an earlier response, as part of the past conversation.'),
      id: z.string().describe("The item's id."),
    }),
    z.object({
      type: z
        .enum(['reasoning', 'function_call', 'function_call_output', 'input_request'])
        .describe('Earlier output, sent back with the past conversation. It is passed over.'),
    }),
  ])
  .meta({ id: 'InputItem', description: 'One item of the input.' });
export type InputItem = z.infer<typeof InputItemSchema>;

const ignored = 'Not acted on, and so named in `metadata.ignored_fields`.';

export const CreateResponseSchema = z
  .looseObject({
    input: z.union([z.string(), z.array(InputItemSchema)]).describe('The task as text, or items.'),
    model: z.string().max(256).nullish().describe("The harness's default if absent."),
    metadata: z
      .object({ harness_id: z.string().nullish().describe("A harness's id, or a provider's plain id.") })
      .catchall(JsonSchema)
      .nullish()
      .describe('Picks the harness. Other keys are kept and given back.'),
    previous_response_id: z.string().nullish().describe("Continues that response's session."),
    branch: z
      .boolean()
      .nullish()
      .describe('Starts a new session, as that of `previous_response_id` stood when the response ended.'),
    stream: z.boolean().nullish().describe('Answers with server-sent events.'),
    background: z.boolean().nullish().describe('Answers at once, with the status `in_progress`.'),
    instructions: z.string().nullish().describe("Added to the harness's instructions for this task alone."),
    store: z
      .boolean()
      .nullish()
      .describe('A response is kept as long as its session is, so `false` is reported as ignored.'),
    max_step: CountSchema.nullish().describe('The most tool calls that the task may make.'),
    timeout_seconds: z
      .int()
      .min(1)
      .max(MAX_TIMEOUT_SECONDS)
      .nullish()
      .describe(
        'The longest that the task may work: as its harness says if absent, or else an hour. Waiting for an answer does not count.',
      ),
    max_output_tokens: z.int().nullish().describe(ignored),
    tools: z.array(z.unknown()).nullish().describe(ignored),
    include: z.array(z.unknown()).nullish().describe(ignored),
  })
  .meta({ id: 'CreateResponse', description: 'A task. An unknown field is reported as ignored.' });
export type CreateResponse = z.infer<typeof CreateResponseSchema>;

export const CreateHeadersSchema = z.object({
  'Idempotency-Key': z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe("A repeat gets the first request's response, for as long as its session is kept."),
  'X-Harness-Id': z.string().optional().describe('For a client that cannot set `metadata.harness_id`.'),
});

const sequenceNumber = z
  .string()
  .regex(/^(-1|\d{1,15})$/, 'must be the sequence_number of an event')
  .optional();

export const ResponseQuerySchema = z.object({
  stream: z
    .enum(['true', 'false'])
    .optional()
    .describe("Answers with the response's events, from the start."),
  starting_after: sequenceNumber.describe('With `stream`: only events after this `sequence_number`.'),
});

export const ResponseHeadersSchema = z.object({
  'Last-Event-ID': sequenceNumber.describe('As `starting_after`, over which it wins.'),
});
