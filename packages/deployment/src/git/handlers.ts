import type { Store } from '@harness-runtime/core';
import { executionsOf } from '@harness-runtime/core/internal';
import {
  type Credentials,
  checkBranch,
  fetchBranches,
  GIT_TIME_LIMIT_MS,
  type GitAuthor,
  NOTHING_PUSHED,
  pushWork,
} from '@harness-runtime/host/internal';
import {
  type Conversation,
  isTerminalState,
  ProtocolError,
  validateRequest,
} from '@harness-runtime/protocol';
import {
  type FetchResult,
  type PushResult,
  DEPLOYMENT_ROUTES as ROUTES,
} from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import { recordChange } from '../operations/audit-changes.ts';
import { recordsOf } from '../records.ts';
import type { Growing } from '../storage/conversation-files.ts';
import type { AdmittedRemote, Remotes } from './remotes.ts';
import type { Works } from './work.ts';

const DEFAULT_MESSAGE = 'Commit the work of the agent';

interface Parts {
  store: Store;
  remotes: Remotes;
  works: Works;
  committer: GitAuthor | undefined;
  growing: Growing;
  /** Runs `work` with the conversation's files to itself, on any node, and saves them. */
  alone<Result>(
    id: string,
    requireIdle: () => Promise<void>,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result>;
}

interface Transfer {
  conversation: Conversation;
  git: NonNullable<Conversation['git']>;
  remote: AdmittedRemote;
  signal: AbortSignal;
  assertFits(): Promise<void>;
}

export function transferHandlers({
  store,
  remotes,
  works,
  committer,
  growing,
  alone,
}: Parts): RouteHandler[] {
  async function requireIdle(tenant: string, id: string): Promise<void> {
    for await (const execution of executionsOf(store, tenant, id)) {
      if (isTerminalState(execution.state)) continue;
      const message = `The execution ${execution.id} is ${execution.state}. Wait for it to end, or cancel it.`;
      throw new ProtocolError('INVALID_STATE', message);
    }
  }

  async function transfer<Result>(
    { runtime, caller, parameters }: Call,
    credentials: Credentials | undefined,
    work: (transfer: Transfer) => Promise<Result>,
  ): Promise<Result> {
    const conversation = await runtime.getConversation(parameters.id ?? '');
    const { id, git } = conversation;
    if (!git)
      throw new ProtocolError(
        'INVALID_STATE',
        `The conversation ${id} has no remote on record: it is no clone, or release 0.1.0 cloned it. Download its patch instead.`,
      );
    const remote = await remotes.admit(git.url, caller, credentials);
    const isIdle = (): Promise<void> => requireIdle(caller.tenant, id);
    return growing(caller.tenant, id, (full, assertFits) =>
      alone(id, isIdle, async (stopped) => {
        const late = AbortSignal.timeout(GIT_TIME_LIMIT_MS);
        const signal = AbortSignal.any([full, stopped, late]);
        return work({ conversation, git, remote, signal, assertFits }).catch((error) => {
          const message = `${git.url} was not done after ${GIT_TIME_LIMIT_MS / 60_000} minutes. It is safe to repeat the request.`;
          throw late.aborted ? new ProtocolError('REMOTE_UNAVAILABLE', message) : error;
        });
      }),
    );
  }

  async function push(call: Call): Promise<PushResult> {
    const { caller } = call;
    const { branch, message, author, credentials, allowDefaultBranch } = validateRequest(
      ROUTES.pushConversation.body,
      call.body,
    );
    checkBranch(branch);
    const records = recordsOf(store, COLLECTIONS.pushes, caller.tenant);
    return transfer(call, credentials, async ({ conversation: { id, title }, git, remote, signal }) =>
      pushWork({
        ...{
          remote,
          ref: git.ref,
          baseCommit: git.baseCommit,
          branch,
          allowDefaultBranch,
          author,
          committer,
          signal,
        },
        message: message ?? title?.replaceAll('\0', '') ?? DEFAULT_MESSAGE,
        scratch: works.scratchOf(id),
        work: await works.take(id),
        record: (await records.get(id)) ?? NOTHING_PUSHED,
        keep: (record) => records.save(id, record, { conversationId: id }),
        onPushed: (commit) =>
          recordChange(store, caller, {
            change: 'pushed',
            conversationId: id,
            branch,
            commit,
            ...lentIn(remote),
          }),
      }),
    );
  }

  async function fetch(call: Call): Promise<FetchResult> {
    const { credentials } = validateRequest(ROUTES.fetchConversation.body, call.body);
    return transfer(call, credentials, async ({ conversation: { id }, remote, signal, assertFits }) => {
      const [workspace, scratch] = [await works.pathOf(id), works.scratchOf(id)];
      const fetched = await fetchBranches({ remote, workspace, scratch, signal, admitFetched: assertFits });
      await recordChange(store, call.caller, { change: 'fetched', conversationId: id, ...lentIn(remote) });
      return fetched;
    });
  }

  return [
    { route: ROUTES.pushConversation, handle: push },
    { route: ROUTES.fetchConversation, handle: fetch },
  ];
}

function lentIn({ credentialsName }: AdmittedRemote): { gitCredentials?: string } {
  return credentialsName === undefined ? {} : { gitCredentials: credentialsName };
}
