import { agent } from '@harness-runtime/provider-agent';
import { HARNESSES as CATALOGUE, type Harness } from '@harness-runtime/providers/catalogue';

export type { Harness };

export const AGENT: Harness = {
  id: 'agent',
  modelApis: ['openai-chat', 'anthropic', 'openai', 'gemini'],
  create: agent,
};

/** Every provider that is there with no config, but the mock. */
export const HARNESSES: readonly Harness[] = [...CATALOGUE, AGENT];

export const HARNESS_IDS = HARNESSES.map(({ id }) => id);

export function findHarness(id: string): Harness | undefined {
  return HARNESSES.find((harness) => harness.id === id);
}
