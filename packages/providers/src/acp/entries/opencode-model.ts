import { ProtocolError } from '@harness-runtime/protocol';
import { VENDORS } from '../../shared/vendors.ts';

export const CREDENTIALS_FILE = '.local/share/opencode/auth.json';

/** Without this, OpenCode replaces an image with a sentence that says the model cannot read it. */
const MODALITIES = { input: ['text', 'image'], output: ['text'] };

/** The settings that send every model call to one Chat Completions endpoint. */
export function endpointModel(id: string, baseURL = VENDORS['openai-chat'].baseUrl): object {
  return {
    // The key stays the same, so that a resumed session follows a change of model.
    model: 'endpoint/model',
    enabled_providers: ['endpoint'],
    provider: {
      endpoint: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL },
        models: { model: { id, modalities: MODALITIES } },
      },
    },
  };
}

/** The settings for a model of a vendor that is signed in to. No other is enabled, or OpenCode would fall back on its own. */
export function signedInModel(model: string, credentials: string): object {
  const vendors = vendorsIn(credentials);
  const vendor = vendors.find((each) => model.startsWith(`${each}/`));
  if (vendor) return { model, enabled_providers: [vendor] };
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
