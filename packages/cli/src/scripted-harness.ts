import type { ModelApi, Provider } from '@harness-runtime/core';
import { installRelease } from '@harness-runtime/host';
import { HARNESSES, type Harness } from './harnesses.ts';

/** Those that the demos run. */
export const PERFORMERS = HARNESSES.filter(({ id }) => id === 'claude-code' || id === 'codex');

/** The tested version of a harness, installed if need be, on a scripted model. It takes no config and no key. */
export async function scriptedHarness(
  harness: Harness,
  modelUrl: string,
  signal: AbortSignal,
): Promise<Provider> {
  const [api] = harness.modelApis ?? [];
  return harness.create({
    command: await testedProgram(harness, signal),
    endpoint: scriptedEndpoint(api, modelUrl),
  });
}

export async function testedProgram({ release }: Harness, signal: AbortSignal): Promise<string | undefined> {
  return release && installRelease(release, { onProgress: console.error, signal });
}

export function scriptedEndpoint<Api extends ModelApi | undefined>(
  api: Api,
  modelUrl: string,
): { api: Api; baseUrl: string; apiKey: string } {
  return { api, baseUrl: api?.startsWith('openai') ? `${modelUrl}/v1` : modelUrl, apiKey: 'scripted' };
}

/** For the host of a scripted harness. It leaves out proxies, which would swallow calls to a model on loopback. */
export function scriptedEnvironment(): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH };
}
