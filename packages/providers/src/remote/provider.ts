import type { Provider } from '@harness-runtime/core';
import { manifestOf } from '../shared/manifest.ts';

export interface RemoteOptions {
  id: string;
  url: string;
  apiKey?: string | undefined;
  providerId: string;
}

export async function remote({ id }: RemoteOptions): Promise<Provider> {
  return { manifest: manifestOf(id, id, {}), open: () => Promise.reject(new Error('not built')) };
}
