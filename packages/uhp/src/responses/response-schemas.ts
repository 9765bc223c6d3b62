import { CountSchema } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import { ErrorObjectSchema } from '../errors.ts';

const count = (meaning: string) => CountSchema.describe(meaning);
const item = <const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  meaning: string,
  shape: Shape,
) =>
  z.object({
    type: z.literal(type).describe(meaning),
    id: z.string().describe("The item's id."),
    status: z.enum(['in_progress', 'completed', 'incomplete']).describe('How far the item has come.'),
    ...shape,
  });

const FileReferenceSchema = z.object({
  container_id: z.string().describe("The session's container."),
  file_id: z.string().describe('The file, as this turn left it.'),
  filename: z.string().describe('Its path in the working directory.'),
  download_url: z.string().describe('Where its bytes are, as a path on this server.'),
});

export const CitationSchema = z
  .object({
    type: z.literal('container_file_citation').describe('A file that the turn produced.'),
    ...FileReferenceSchema.shape,
    start_index: count('Where the text first names the file; 0 if it does not.'),
    end_index: count('Where that name ends; 0 if the text does not name it.'),
  })
  .meta({ id: 'Citation', description: 'Marks a file that the turn produced.' });
export type Citation = z.infer<typeof CitationSchema>;

export const TextPartSchema = z
  .object({
    type: z.literal('output_text').describe('Marks a part that is text.'),
    text: z.string().describe('The text of this part.'),
    annotations: z.array(CitationSchema).describe("On the turn's last message, the files that it produced."),
  })
  .meta({ id: 'TextPart', description: 'The text of a message.' });

export const SummaryPartSchema = z
  .object({
    type: z.literal('summary_text').describe('Marks a part that is reasoning.'),
    text: z.string().describe('The text of this part.'),
  })
  .meta({ id: 'SummaryPart', description: "The text of the model's reasoning." });

const callId = z.string().describe('Ties a call to its output.');
const toolCall = {
  name: z.string().describe("The harness's own name for the tool."),
  arguments: z.string().describe('Its input, as JSON text.'),
};

const InputRequestSchema = item('input_request', 'A question, on which the response ends.', {
  kind: z.enum(['choice', 'confirm', 'free_text']).describe('A `confirm` is the approval of a tool call.'),
  prompt: z.string().describe('The question. The last message repeats it.'),
  options: z
    .array(
      z.object({
        id: z.string().describe('The answer that picks it.'),
        label: z.string().describe('What to show.'),
      }),
    )
    .optional()
    .describe('The answers that a `choice` or a `confirm` takes.'),
  expires_at: z.int().optional().describe('When it lapses, in Unix seconds. Never, if absent.'),
});
export type InputRequest = z.infer<typeof InputRequestSchema>;

export const OutputItemSchema = z
  .discriminatedUnion('type', [
    item('message', 'A message of the agent.', {
      role: z.literal('assistant').describe('Who the message is from.'),
      content: z.array(TextPartSchema).describe('Its text, in one part.'),
    }),
    item('reasoning', "The model's reasoning.", {
      summary: z.array(SummaryPartSchema).describe('Its text, in one part.'),
    }),
    item('function_call', 'A tool call that the agent made. The client runs nothing.', {
      call_id: callId,
      ...toolCall,
    }),
    item('function_call_output', 'The end of a call; `incomplete` if it was denied or cut off.', {
      call_id: callId,
      output: z.string().describe('What the tool returned.'),
    }),
    InputRequestSchema,
  ])
  .meta({ id: 'OutputItem', description: 'One thing that the agent said or did.' });
export type OutputItem = z.infer<typeof OutputItemSchema>;

const StatusSchema = z
  .enum(['in_progress', 'completed', 'failed', 'incomplete', 'cancelled'])
  .meta({ id: 'ResponseStatus', description: 'It leaves `in_progress` once, and never changes again.' });
export type ResponseStatus = z.infer<typeof StatusSchema>;

export const ResponseMetadataSchema = z.object({
  session_id: z.string().describe('The session that it belongs to.'),
  harness_id: z.string().describe('The harness that runs it.'),
  execution_id: z.string().describe('Its execution on the native API.'),
  ignored_fields: z.array(z.string()).optional().describe("The request's fields that were not acted on."),
  branched_from: z.string().optional().describe('For the first response of a branch: its source.'),
  voided_input_requests: z.array(z.string()).optional().describe('The question that this task passed over.'),
  requested_model: z.string().optional().describe('The model that was tried first, if a fallback ran.'),
  model_fallback: z.boolean().optional().describe("True if one of the profile's fallbacks ran."),
  model_fallback_reason: z.string().optional().describe('Why it did.'),
  harness_check: z
    .object({
      passed: z.boolean().describe('Whether it passed.'),
      attempts: z.int().min(1).describe('How many checks the task has had.'),
    })
    .optional()
    .describe("The latest check that ran during this response, if the harness's profile has one."),
  notices: z
    .array(
      z.object({
        code: z.string().describe('A stable code.'),
        message: z.string().describe('For a person to read.'),
      }),
    )
    .optional()
    .describe('The first 20 things worth knowing, such as an MCP server that could not be reached.'),
  output_truncated: z.boolean().optional().describe('True if the rest is only in the native log.'),
});

export const ResponseSchema = z
  .object({
    id: z.string().describe('Begins with `resp_`.'),
    object: z.literal('response').describe('Tells what kind of object this is.'),
    created_at: z.int().describe('When it began, in Unix seconds.'),
    completed_at: z.int().nullable().describe('When it ended, in Unix seconds.'),
    status: StatusSchema,
    model: z.string().describe('The model that ran, or `default` where the harness chose it.'),
    output: z.array(OutputItemSchema).describe('In order. It is kept however the task ends.'),
    error: ErrorObjectSchema.nullable().describe('Why it failed.'),
    incomplete_details: z
      .object({
        reason: z.string().describe('`input_required`, `max_steps`, `timeout`, `max_tokens` or `max_cost`.'),
      })
      .nullable()
      .describe('Why it is incomplete.'),
    previous_response_id: z.string().nullable().describe('The response that it continues.'),
    store: z.boolean().describe('As the request had it.'),
    usage: z
      .object({
        input_tokens: count('Tokens sent to the model, cached ones included.'),
        output_tokens: count('Tokens that the model wrote.'),
        total_tokens: count('Input and output tokens together.'),
        cache_read_tokens: count('The input tokens that were read from a cache.').optional(),
        cache_write_tokens: count('The input tokens that were written to a cache.').optional(),
      })
      .nullable()
      .describe('For this response alone. Null if it is not known.'),
    metadata: ResponseMetadataSchema.loose().describe("The request's own keys, and the server's."),
  })
  .meta({ id: 'Response', description: 'One task, up to its end or to its next question.' });
export type UhpResponse = z.infer<typeof ResponseSchema>;

export const InputItemListSchema = z
  .object({
    object: z.literal('list').describe('Tells what kind of object this is.'),
    data: z
      .array(
        z.looseObject({
          id: z.string().describe("The item's id."),
          type: z.enum(['message', 'input_response']).describe('A task, or an answer.'),
        }),
      )
      .describe(
        'The task or the answer, unless the agent went on without one, and then what the native `:steer` added.',
      ),
    first_id: z.string().nullable().describe("The first item's id."),
    last_id: z.string().nullable().describe("The last item's id."),
    has_more: z.literal(false).describe('There is one page.'),
  })
  .meta({ id: 'InputItemList', description: 'What a response was given.' });
export type InputItemList = z.infer<typeof InputItemListSchema>;

export const DeletedResponseSchema = z
  .object({
    id: z.string().describe("The response's id."),
    object: z.literal('response').describe('Tells what kind of object this is.'),
    deleted: z.literal(true).describe('It is no longer served.'),
  })
  .meta({ id: 'DeletedResponse', description: 'A response that was deleted.' });

export const TurnSchema = z
  .object({
    id: z.string().describe("The response's id. That of an imported turn names no response."),
    status: StatusSchema,
    user: z.string().describe('The task, or the answer.'),
    assistant: z.string().describe("The agent's messages, parted by blank lines."),
    tools: z.array(z.object(toolCall)).describe('The calls that it made.'),
    files: z.array(FileReferenceSchema).describe('The files that it produced.'),
    imported: z.boolean().describe("True if it came with the first task, or from a branch's source."),
    created_at: z.int().describe('When it began, in Unix seconds.'),
    completed_at: z.int().nullable().describe('When it ended, in Unix seconds.'),
  })
  .meta({ id: 'Turn', description: 'One response of a session, in short.' });
export type Turn = z.infer<typeof TurnSchema>;
