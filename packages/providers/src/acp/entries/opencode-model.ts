import type { ModelApi, ModelEndpoint } from '@harness-runtime/core';
import { type Effort, ProtocolError } from '@harness-runtime/protocol';
import { OPENAI_EFFORTS, VENDORS } from '../../shared/vendors.ts';

export const CREDENTIALS_FILE = '.local/share/opencode/auth.json';

/** Without this, OpenCode replaces an image with a sentence that says the model cannot read it. */
const MODALITIES = { input: ['text', 'image'], output: ['text'] };

/** The default model of Responses is newer than the catalogue in the tested version. These are from Pi's catalogue. */
const NEWER_MODELS = new Map([
  ['gpt-6.2-sol', { reasoning: true, limit: { context: 272_000, output: 128_000 } }],
]);

export interface ModelSettings {
  model: string;
  enabled_providers: string[];
  provider: object;
}

/** The settings that send every model call to one endpoint. */
export function endpointModel(
  api: ModelApi,
  id: string,
  { baseUrl: baseURL = VENDORS[api].baseUrl, limits }: ModelEndpoint = {},
  effort?: Effort,
): ModelSettings {
  const limit = limits && { context: limits.contextWindow, output: limits.maxOutputTokens };
  const model = { id, limit, modalities: MODALITIES, ...(effort && withVariant(api, effort)) };
  if (api === 'openai') {
    // Under this name OpenCode speaks Responses, and takes the model's window and settings from its catalogue.
    const openai = { options: { baseURL }, models: { [id]: { ...model, ...NEWER_MODELS.get(id) } } };
    return { model: `openai/${id}`, enabled_providers: ['openai'], provider: { openai } };
  }
  const endpoint = { npm: '@ai-sdk/openai-compatible', options: { baseURL }, models: { model } };
  return { model: 'endpoint/model', enabled_providers: ['endpoint'], provider: { endpoint } };
}

/** OpenCode has a variant for each level only for the models in its catalogue. */
function withVariant(api: ModelApi, effort: Effort): object {
  const reasoningEffort = OPENAI_EFFORTS[effort];
  return {
    variants: { [reasoningEffort]: { reasoningEffort, ...(api === 'openai' && { forceReasoning: true }) } },
  };
}

/** The settings for a model of a vendor that is signed in to. No other is enabled, or OpenCode would fall back on its own. */
export function signedInModel(model: string, credentials: string): ModelSettings {
  const vendors = vendorsIn(credentials);
  const vendor = vendors.find((each) => model.startsWith(`${each}/`));
  if (vendor) return { model, enabled_providers: [vendor], provider: {} };
  throw new ProtocolError(
    'PROVIDER_ERROR',
    `With its own sign-in, OpenCode needs a model as <vendor>/<name>, and "${model}" names no vendor that it is signed in to (${vendors.join(', ') || 'none'}). Set the model, or run \`harness login opencode\`.`,
  );
}

function vendorsIn(credentials: string): string[] {
  try {
    return Object.keys(JSON.parse(credentials));
  } catch {
    return [];
  }
}
