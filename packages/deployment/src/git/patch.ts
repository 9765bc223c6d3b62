import type { Readable } from 'node:stream';
import type { Store } from '@harness-runtime/core';
import { executionsOf } from '@harness-runtime/core/internal';
import { type ClonePatch, patchOfClone } from '@harness-runtime/host/internal';
import type { Conversation } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { withoutSecrets } from '../environments/record.ts';
import { sendStream } from '../files/download.ts';
import type { Bounds, History } from '../files/history.ts';
import type { Copies } from '../files/moving/copies.ts';
import { ALL_BUT_HOME } from '../files/moving/parts.ts';
import type { Workspaces } from '../files/workspaces.ts';
import type { Works } from './work.ts';

interface Parts {
  store: Store;
  workspaces: Workspaces;
  history: History;
  works: Works;
  read: Copies['read'];
}

export function conversationPatchHandler({ store, workspaces, history, works, read }: Parts): RouteHandler {
  function ofClone(
    tenant: string,
    id: string,
    git: NonNullable<Conversation['git']>,
  ): Promise<ClonePatch | undefined> {
    return read(id, ALL_BUT_HOME, async () => {
      const pushed = await works.pushedBy(tenant, id);
      const { ref, baseCommit } = git;
      return patchOfClone({
        ref,
        baseCommit,
        pushed,
        work: await withoutSecrets(workspaces.directoryOf(id), () => works.take(id)),
        scratch: works.scratchOf(id),
      });
    });
  }

  /** The patches of the executions that still count, made into one. So it has nothing that was done between them. */
  function ofExecutions(tenant: string, id: string): Promise<Readable> {
    return read(id, ['records', 'snapshots'], async () => {
      const spans: Bounds[] = [];
      for await (const execution of executionsOf(store, tenant, id)) {
        const bounds = !execution.rewoundAt && (await history.boundsOf(execution));
        if (bounds) spans.unshift(bounds);
      }
      const snapshots = history.snapshotsOf(id);
      const { before, after } = await snapshots.join(spans);
      return snapshots.patch(before, after);
    });
  }

  async function handle(call: Call): Promise<Response> {
    const { tenant } = call.caller;
    const { id, git } = await call.runtime.getConversation(call.parameters.id ?? '');
    const patch = git && (await ofClone(tenant, id, git));
    const content = patch?.content ?? (await ofExecutions(tenant, id));
    const response = sendStream(call, `${id}.patch`, 'text/x-diff', () => content);
    if (!response.body) content.destroy();
    if (patch?.base) response.headers.set('harness-base-commit', patch.base);
    return response;
  }

  return { route: DEPLOYMENT_ROUTES.downloadConversationPatch, handle };
}
