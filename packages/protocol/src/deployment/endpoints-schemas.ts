import { z } from 'zod';
import { IdSchema, TimeSchema } from '../common.ts';
import { ModelSchema } from '../manifest.ts';
import { nextCursor } from '../pages.ts';

const api = z
  .enum(['anthropic', 'openai', 'openai-chat', 'gemini'])
  .describe(
    'The format that it speaks. `openai` is the Responses API, and `openai-chat` is Chat Completions.',
  );
const name = z.string().min(1).max(200).optional().describe('A name to show to people.');
const providers = z
  .array(IdSchema)
  .max(100)
  .optional()
  .describe('The only providers that use it. If absent, any that speaks its API and has no other endpoint.');

export const SaveEndpointRequestSchema = z
  .strictObject({
    api,
    baseUrl: z
      .string()
      .max(2048)
      .regex(
        /^https?:\/\/[^\s/\\?#@]+(\/[^\s?#]*)?$/,
        'must be an http or https URL with no user, password, query or fragment',
      )
      .refine((url) => URL.canParse(url), 'must be a valid URL')
      .optional()
      .describe("As that vendor's own SDK takes it. The vendor's address if absent."),
    apiKey: z
      .union([
        z
          .string()
          .max(8192)
          .regex(/^[!-~]+$/, 'must be ASCII with no space or line break'),
        z.null(),
      ])
      .optional()
      .describe(
        'Never shown again. If absent, the saved key is kept, for the same address only. Null removes it.',
      ),
    name,
    providers,
  })
  .meta({ id: 'SaveEndpointRequest', description: 'Where model calls go, and the key for them.' });
export type SaveEndpointRequest = z.infer<typeof SaveEndpointRequestSchema>;

export const EndpointSchema = z
  .object({
    id: IdSchema.describe('Names it in routes and in the config file.'),
    name,
    api,
    baseUrl: z.string().describe('Where its calls go.'),
    hasApiKey: z.boolean().describe('Whether a key goes with each call.'),
    providers,
    source: z
      .enum(['saved', 'config', 'environment'])
      .describe('Where it is defined. Only a `saved` one can be changed through these routes.'),
    createdAt: TimeSchema.optional().describe('When it was first saved.'),
    updatedAt: TimeSchema.optional().describe('When it was last saved.'),
  })
  .meta({ id: 'Endpoint', description: 'A model endpoint, without its key.' });
export type Endpoint = z.infer<typeof EndpointSchema>;

export const EndpointPageSchema = z
  .object({
    endpoints: z
      .array(EndpointSchema)
      .describe('Saved ones, newest first, and then those of the config file and the environment.'),
    nextCursor,
  })
  .meta({ id: 'EndpointPage', description: 'A page of endpoints.' });
export type EndpointPage = z.infer<typeof EndpointPageSchema>;

export const ModelPageSchema = z
  .object({ models: z.array(ModelSchema).describe("Up to 1,000, in the endpoint's order."), nextCursor })
  .meta({ id: 'ModelPage', description: 'The models of an endpoint, in one page.' });
export type ModelPage = z.infer<typeof ModelPageSchema>;
