import type { Config } from './config.ts';
import type { Execution } from './execution.ts';

/** The model and the endpoint that an execution is on: its own, or those of the fallback that took it over. */
export function currentChoiceOf({
  providerId,
  fallback,
  effectiveConfig: { model, endpoint, fallbacks = [] },
}: Pick<Execution, 'providerId' | 'fallback' | 'effectiveConfig'>): Pick<Config, 'model' | 'endpoint'> {
  const choices = fallbacks.map((each) => (typeof each === 'string' ? { providerId: each } : each));
  const taken = fallback === undefined ? undefined : choices[fallback];
  if (taken) return { model: taken.model, endpoint: taken.endpoint };
  // Release 0.1.0, which had no endpoints here, did not record which fallback took over.
  const isUnknown = !endpoint && choices.some((each) => each.providerId === providerId && !each.endpoint);
  return isUnknown ? {} : { model, endpoint };
}
