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
  .describe(
    'The only providers that use it, and then by default. If absent, any may. If empty, it is used only where it is named.',
  );

const TRANSPORT_HEADER =
  /^(host|connection|keep-alive|upgrade|expect|te|transfer-encoding|accept-encoding|content-(length|type|encoding)|proxy-.+)$/i;

/** No message holds a value, which may be a secret. */
export const EndpointHeadersSchema = z
  .record(
    z.string(),
    z
      .string('must be text. Put it in quotes')
      .max(8192)
      .regex(/^[ -~]*$/, 'must be ASCII with no line break'),
  )
  .superRefine((headers, context) => {
    const names = Object.keys(headers);
    if (names.length > 32)
      return context.addIssue({ code: 'custom', message: 'may have at most 32 headers' });
    for (const [at, name] of names.entries()) {
      const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [name], message });
      if (!/^[\w!#$%&'*+.^`|~-]{1,128}$/.test(name)) refuse('is not the name of an HTTP header');
      else if (TRANSPORT_HEADER.test(name)) refuse('is set by the gateway itself. Leave it out');
      else if (names.slice(0, at).some((earlier) => earlier.toLowerCase() === name.toLowerCase()))
        refuse('is given twice, since case does not matter in the name of a header');
    }
  });

export const SaveEndpointRequestSchema = z
  .strictObject({
    api,
    baseUrl: z
      .string()
      .max(2048)
      .regex(
        /^https?:\/\/[^\s/\\?#@]+(\/[^\s?#]*)?(\?api-version=[\w.-]+)?$/,
        'must be an http or https URL with no user, password or fragment, and no query but api-version',
      )
      .refine((url) => URL.canParse(url), 'must be a valid URL')
      .optional()
      .describe(
        "As that vendor's own SDK takes it, with `?api-version=` if Azure needs one. The vendor's address if absent.",
      ),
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
    headers: EndpointHeadersSchema.nullable()
      .optional()
      .describe(
        'Up to 32, sent with each call. Their values are never shown again. If absent, the saved ones are kept, for the same address only. Null removes them.',
      ),
    name,
    providers,
  })
  .meta({ id: 'SaveEndpointRequest', description: 'Where model calls go, and the key for them.' });
export type SaveEndpointRequest = z.infer<typeof SaveEndpointRequestSchema>;

export const EndpointSchema = z
  .object({
    id: IdSchema.describe('Names it in routes, in `config.endpoint` and in the config file.'),
    tenant: z.string().optional().describe("The tenant whose own it is. Absent for the operator's."),
    name,
    api,
    baseUrl: z.string().describe('Where its calls go.'),
    hasApiKey: z.boolean().describe('Whether a key goes with each call.'),
    headerNames: z
      .array(z.string())
      .optional()
      .describe('The names of its headers, in lower case, if it has any.'),
    providers,
    source: z
      .enum(['saved', 'config', 'environment'])
      .describe('Where it is defined. Only a `saved` one can be changed through these routes.'),
    createdAt: TimeSchema.optional().describe('When it was first saved.'),
    updatedAt: TimeSchema.optional().describe('When it was last saved.'),
  })
  .meta({ id: 'Endpoint', description: 'A model endpoint, without its key or the values of its headers.' });
export type Endpoint = z.infer<typeof EndpointSchema>;

const SharedEndpointSchema = EndpointSchema.pick({ id: true, name: true, api: true, providers: true }).meta({
  id: 'SharedEndpoint',
  description: "An endpoint of the operator's, as a tenant sees it.",
});

export const EndpointPageSchema = z
  .object({
    endpoints: z
      .array(EndpointSchema)
      .describe(
        "The tenant's own. For an admin, then the operator's: saved ones, and those of the config file and the environment. Each kind is newest first.",
      ),
    shared: z
      .array(SharedEndpointSchema)
      .optional()
      .describe("On the first page of a caller who is no admin: the operator's endpoints that it may name."),
    nextCursor,
  })
  .meta({ id: 'EndpointPage', description: 'A page of endpoints.' });
export type EndpointPage = z.infer<typeof EndpointPageSchema>;

export const ModelPageSchema = z
  .object({ models: z.array(ModelSchema).describe("Up to 1,000, in the endpoint's order."), nextCursor })
  .meta({ id: 'ModelPage', description: 'The models of an endpoint, in one page.' });
export type ModelPage = z.infer<typeof ModelPageSchema>;
