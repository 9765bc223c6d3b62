import { CountSchema } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import {
  CitationSchema,
  OutputItemSchema,
  ResponseSchema,
  SummaryPartSchema,
  TextPartSchema,
} from './response-schemas.ts';

const index = (meaning: string) => CountSchema.describe(meaning);
const event = <const Types extends readonly string[], Shape extends z.ZodRawShape>(
  types: Types,
  meaning: string,
  shape: Shape,
) =>
  z.object({
    type: z.enum(types).describe(meaning),
    sequence_number: index('From 0, with no gaps, and the same on every replay.'),
    ...shape,
  });

const output_index = index("The item's place in `output`.");
const inItem = { item_id: z.string().describe("The item's id."), output_index };
const inContent = { ...inItem, content_index: index("The part's place in `content`.") };
const inSummary = { ...inItem, summary_index: index("The part's place in `summary`.") };
const delta = z.string().describe('The next piece.');
const whole = z.string().describe('The pieces joined.');

export const StreamEventSchema = z
  .discriminatedUnion('type', [
    event(['response.created', 'response.in_progress'], 'The first two events.', {
      response: ResponseSchema,
    }),
    event(
      ['response.completed', 'response.incomplete', 'response.failed'],
      'The last event. A cancelled task ends with `response.failed`.',
      { response: ResponseSchema },
    ),
    event(['response.output_item.added', 'response.output_item.done'], 'An item begins or ends.', {
      output_index,
      item: OutputItemSchema,
    }),
    event(['response.content_part.added', 'response.content_part.done'], 'A text begins or ends.', {
      ...inContent,
      part: TextPartSchema,
    }),
    event(['response.output_text.delta'], 'More text of a message.', { ...inContent, delta }),
    event(['response.output_text.done'], 'The whole text.', { ...inContent, text: whole }),
    event(['response.output_text.annotation.added'], 'A file was produced.', {
      ...inContent,
      annotation_index: index('Its place in `annotations`.'),
      annotation: CitationSchema,
    }),
    event(
      ['response.reasoning_summary_part.added', 'response.reasoning_summary_part.done'],
      'Reasoning begins or ends.',
      { ...inSummary, part: SummaryPartSchema },
    ),
    event(['response.reasoning_summary_text.delta'], 'More of the reasoning.', { ...inSummary, delta }),
    event(['response.function_call_arguments.delta'], "A call's arguments.", { ...inItem, delta }),
    event(['response.function_call_arguments.done'], 'The whole arguments.', { ...inItem, arguments: whole }),
  ])
  .meta({ id: 'StreamEvent', description: 'One event of a response.' });
export type StreamEvent = z.infer<typeof StreamEventSchema>;

type Unnumbered<Event> = Event extends unknown ? Omit<Event, 'sequence_number'> : never;
export type StreamEventDraft = Unnumbered<StreamEvent>;

const response_id = z.string().describe("The response's id.");

export const FeedFrameSchema = z
  .object({
    session_id: z.string().describe("The session's id."),
    response_id,
    replay: z.literal(true).optional().describe('It happened before the feed was opened.'),
    event: z
      .union([
        StreamEventSchema,
        z.object({
          type: z.literal('harness.turn.started').describe('Comes before `response.created`.'),
          user_text: z.string().describe('The task, or the answer.'),
          response_id,
        }),
      ])
      .describe('An event of that response.'),
  })
  .meta({ id: 'FeedFrame', description: 'One event of any response of a harness.' });
export type FeedFrame = z.infer<typeof FeedFrameSchema>;
