import type { RouteHandler } from '@harness-runtime/server';
import type { UhpContext } from '../context.ts';
import type { HarnessDirectory } from '../harness-directory.ts';
import { fileHandlers } from './files.ts';
import { sessionHandlers } from './sessions.ts';
import { sharingHandlers } from './sharing.ts';

export { SESSION_ROUTES } from './routes.ts';

export function sessionRoutes(context: UhpContext, harnesses: HarnessDirectory): RouteHandler[] {
  return [
    ...sessionHandlers(context, harnesses),
    ...fileHandlers(context),
    ...sharingHandlers(context, harnesses),
  ];
}
