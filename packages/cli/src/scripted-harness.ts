import type { Provider } from '@harness-runtime/core';
import { installRelease } from '@harness-runtime/host';
import type { Harness } from './harnesses.ts';

/** The tested version of a harness, installed if need be, on a scripted model. It takes no config and no key. */
export async function scriptedHarness(
  harness: Harness,
  modelUrl: string,
  signal: AbortSignal,
): Promise<Provider> {
  const { release, modelApis: [api] = [] } = harness;
  const command = release && (await installRelease(release, { onProgress: console.error, signal }));
  const baseUrl = api?.startsWith('openai') ? `${modelUrl}/v1` : modelUrl;
  return harness.create({ command, endpoint: { api, baseUrl, apiKey: 'scripted' } });
}

/** For the host of a scripted harness. It leaves out proxies, which would swallow calls to a model on loopback. */
export function scriptedEnvironment(): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH };
}
