import type { ModelApi } from '@harness-runtime/formats/internal';
import type { Vendor } from './vendor.ts';

const LOADERS = {
  anthropic: () => Promise.all([import('./anthropic/writer.ts'), import('./anthropic/reader.ts')]),
  openai: () => Promise.all([import('./openai/writer.ts'), import('./openai/reader.ts')]),
  'openai-chat': () => Promise.all([import('./chat/writer.ts'), import('./chat/reader.ts')]),
  gemini: () => Promise.all([import('./gemini/writer.ts'), import('./gemini/reader.ts')]),
};
const loaded: Partial<Record<ModelApi, Promise<Vendor>>> = {};

export function loadVendor(api: ModelApi): Promise<Vendor> {
  loaded[api] ??= LOADERS[api]().then(([{ writer }, { openReader }]) => ({ writer, openReader }));
  return loaded[api];
}
