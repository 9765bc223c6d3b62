import { newUser } from '../support.ts';
import { startService } from './service.ts';

export const MODEL_KEY = 'model-key-of-the-tests';
export { REAL_HARNESSES } from '../support.ts';
export const SLOW = { timeout: 240_000 };

/** A service on which every real harness talks to the scripted model. */
export async function startRealService(config = {}, options = {}) {
  const user = options.user ?? (await newUser());
  const { model } = await user.withHarnesses();
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: MODEL_KEY,
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: MODEL_KEY,
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: MODEL_KEY,
  };
  return Object.assign(await startService(config, { user, env, ...options }), { model });
}
