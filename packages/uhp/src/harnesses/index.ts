import type { RouteHandler } from '@harness-runtime/server';
import type { UhpContext } from '../context.ts';
import { insteadOf, notFound } from '../errors.ts';
import type { HarnessDirectory } from '../harness-directory.ts';
import type { UhpRoute } from '../route.ts';

export const HARNESS_ROUTES = {} as const satisfies Record<string, UhpRoute>;

export function harnessRoutes(_context: UhpContext): RouteHandler[] {
  return [];
}

export function createHarnessDirectory({ sandboxed, allowUnsandboxed }: UhpContext): HarnessDirectory {
  return {
    async resolve({ runtime }, harnessId = 'mock') {
      const { id } = await runtime
        .getProvider(harnessId.replace(/^chrn_/, ''))
        .catch(insteadOf('PROVIDER_NOT_FOUND', notFound('harness', harnessId, 'metadata.harness_id')));
      const policy = { default: sandboxed || allowUnsandboxed ? 'allow' : 'ask' } as const;
      return {
        id: `chrn_${id}`,
        base: id,
        submit: { providerId: id, config: { policy } },
        async assertRuns() {},
      };
    },
    idOf: ({ providerId }) => `chrn_${providerId}`,
  };
}
