import type { Provider } from '@harness-runtime/core';
import { manifestOf } from '../shared/manifest.ts';

export interface TerminalOptions {
  id?: string | undefined;
  command?: string | undefined;
  args?: readonly string[] | undefined;
  env?: Readonly<Record<string, string>> | undefined;
}

export function terminal({ id = 'terminal' }: TerminalOptions = {}): Provider {
  return { manifest: manifestOf(id, id, {}), open: () => Promise.reject(new Error('not built')) };
}
