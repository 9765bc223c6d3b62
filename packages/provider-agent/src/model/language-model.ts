import { faultError } from '@harness-runtime/formats/internal';
import type { Effort, JsonObject, ProtocolError } from '@harness-runtime/protocol';
import { forGemini, forGrammar, openLanguageModel } from '@harness-runtime/translation/internal/vendors';
import { defaultSettingsMiddleware, type LanguageModelMiddleware, wrapLanguageModel } from 'ai';
import { shorten } from '../shorten.ts';
import type { Endpoint } from './endpoint.ts';
import type { Failure } from './failure.ts';

type LanguageModel = ReturnType<typeof wrapLanguageModel>;

/** Gemini shows its reasoning only when asked, and these models refuse to be asked. */
const CANNOT_THINK = /gemma|gemini-(1|2\.0)/;

export interface AgentModel {
  id: string;
  language: LanguageModel;
  /** A failed call under its stable code. */
  errorOf(failure: Failure): ProtocolError;
}

export async function openModel(
  endpoint: Endpoint,
  id: string,
  effort: Effort | undefined,
): Promise<AgentModel> {
  const { api, apiKey } = endpoint;
  const model = await languageModel(endpoint, id);
  return {
    id,
    language: effort ? wrapLanguageModel({ model, middleware: withEffort(api, effort) }) : model,
    errorOf: ({ said, ...fault }) =>
      faultError({ ...fault, said: shorten(apiKey ? said.replaceAll(apiKey, '[hidden]') : said, 1000) }),
  };
}

/** The same model, with its replies held to a schema by the endpoint. */
export function withResponseSchema(model: AgentModel, schema: JsonObject): AgentModel {
  // OpenAI's strict mode refuses a schema with an optional field. Local servers enforce one either way.
  const lenient = { strictJsonSchema: false };
  const middleware = defaultSettingsMiddleware({
    settings: {
      responseFormat: { type: 'json', schema },
      providerOptions: { endpoint: lenient, openai: lenient },
    },
  });
  return { ...model, language: wrapLanguageModel({ model: model.language, middleware }) };
}

/** The SDK fits the level to a model that it knows. Chat Completions gets it as it is, and calls its highest `xhigh`. */
function withEffort(api: Endpoint['api'], effort: Effort): LanguageModelMiddleware[] {
  const reasoning = api === 'openai-chat' && effort === 'max' ? 'xhigh' : effort;
  return [
    { transformParams: async ({ params }) => ({ ...params, reasoning }) },
    // Or the SDK would leave it out for a model that it does not know to reason.
    defaultSettingsMiddleware({ settings: { providerOptions: { openai: { forceReasoning: true } } } }),
  ];
}

async function languageModel({ api, url: baseURL, apiKey }: Endpoint, id: string): Promise<LanguageModel> {
  const model = await openLanguageModel(api, id, { baseURL, apiKey });
  return wrapLanguageModel({ model, middleware: middlewareFor(api, id) });
}

function middlewareFor(api: Endpoint['api'], id: string): LanguageModelMiddleware[] {
  if (api === 'anthropic') return [];
  if (api === 'openai-chat') return [withSchemas(forGrammar)];
  // Each request then carries the whole history, reasoning included, and refers to nothing that the vendor keeps.
  if (api === 'openai')
    return [defaultSettingsMiddleware({ settings: { providerOptions: { openai: { store: false } } } })];
  const google = CANNOT_THINK.test(id) ? {} : { thinkingConfig: { includeThoughts: true } };
  return [withSchemas(forGemini), defaultSettingsMiddleware({ settings: { providerOptions: { google } } })];
}

function withSchemas(fit: (schema: unknown) => unknown): LanguageModelMiddleware {
  return {
    transformParams: async ({ params }) => ({
      ...params,
      tools: fit(params.tools) as typeof params.tools,
      responseFormat: fit(params.responseFormat) as typeof params.responseFormat,
    }),
  };
}
