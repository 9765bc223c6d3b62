import type { ModelApi, Provider, SessionContext } from '@harness-runtime/core';
import type { Manifest } from '@harness-runtime/protocol';
import {
  type HarnessFacts,
  type HarnessOptions,
  launchOf,
  optionsFor,
  readinessOf,
} from '../shared/harness-options.ts';
import type { Dialect } from './dialect.ts';
import { manifestOf } from './provider.ts';
import { type Launch, openSession } from './session.ts';

/** All that is particular to one harness that speaks ACP. */
export interface Entry extends HarnessFacts {
  dialect: Dialect;
  /** Those beyond streaming, reasoning, cancel and approvals. */
  capabilities: Manifest['capabilities'];
  modelApis: readonly ModelApi[];
  defaultModel?: string;
  /** Replaces its configuration, whatever an earlier session left there. It must honour all of `config`. */
  prepare(context: SessionContext, options: HarnessOptions): Promise<Setup>;
}

export interface Setup extends Omit<Launch, 'command'> {
  args: string[];
  env: Record<string, string>;
  /** Folders of its home from which it takes permissions. */
  readOnly?: string[];
}

export function providerOf(entry: Entry, options: HarnessOptions): Provider {
  return {
    manifest: manifestOf(options.id ?? entry.id, entry.dialect.name, entry.capabilities),
    settings: {
      model: { default: options.model ?? entry.defaultModel },
      instructions: true,
      modelApis: entry.modelApis,
    },
    probe: async (host) => ({ readiness: await readinessOf(host, options, entry) }),
    async open(context) {
      const {
        args,
        env,
        readOnly = [],
        ...launch
      } = await entry.prepare(context, optionsFor(context, options));
      const command = {
        ...(await launchOf(options, entry, args)),
        env: { ...options.env, ...env },
        readOnly,
      };
      return openSession(context, { command, ...launch }, entry.dialect);
    },
  };
}

/** For a harness that takes a prompt which begins with `/` or `$` for a command of its own. */
export function escapeCommand(prompt: string): string {
  return /^\s*[/$]/.test(prompt) ? `Message:\n${prompt}` : prompt;
}
