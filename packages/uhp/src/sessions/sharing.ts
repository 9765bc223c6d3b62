import {
  findShare,
  findSharedSession,
  publishShare,
  revokeShare,
  type SharedSession,
} from '@harness-runtime/deployment/internal';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { scope } from '@harness-runtime/server/internal';
import type { UhpContext } from '../context.ts';
import { UhpError } from '../errors.ts';
import type { HarnessDirectory } from '../harness-directory.ts';
import { sessionIdOf } from '../ids.ts';
import { readTurns } from '../responses/index.ts';
import { answer, BASE_PATH, type UhpCall } from '../route.ts';
import { listFiles } from './files.ts';
import { SESSION_ROUTES } from './routes.ts';
import type { Share } from './schemas.ts';
import { requireRecord } from './session-record.ts';
import { describeSession } from './sessions.ts';

const VIEW_PATH = SESSION_ROUTES.getSharedView.path.slice(BASE_PATH.length);

export function sharingHandlers(context: UhpContext, harnesses: HarnessDirectory): RouteHandler[] {
  const { store } = context;

  async function publish(call: Call): Promise<Share> {
    return shareOf(await publishShare(store, await sessionOf(call)), true);
  }

  async function revoke(call: Call): Promise<Share> {
    return shareOf(await revokeShare(store, await sessionOf(call)), false);
  }

  async function getShare(call: Call): Promise<Share> {
    const id = await findShare(store, await sessionOf(call));
    if (id) return shareOf(id, true);
    throw new UhpError('session_not_found', 'The session is not shared. POST to this path to share it.');
  }

  async function getSharedView(visit: UhpCall<typeof SESSION_ROUTES.getSharedView>): Promise<unknown> {
    const shared = await findSharedSession(store, visit.query.id);
    if (!shared) throw new UhpError('session_not_found', 'No session is shared at this link.');
    const { tenant, conversationId } = shared;
    const caller = { tenant, admin: false };
    const runtime = scope(context.runtime, caller);
    // A visit reads as the session's owner, and so takes its turn among the owner's requests.
    await runtime.share.waitForTurn();
    const call = { ...visit, caller, runtime, parameters: { id: sessionIdOf(conversationId) } };
    const record = await requireRecord(call);
    // Only those of the turns that are shown, so that a deleted response takes its files with it.
    const shown = new Set<string>();
    async function* turns(): AsyncGenerator<unknown> {
      for await (const turn of readTurns(call, context, harnesses, conversationId)) {
        for (const { file_id } of turn.files) shown.add(file_id);
        yield turn;
      }
    }
    async function* files(): AsyncGenerator<unknown> {
      yield* (await listFiles(call, record)).filter(({ id }) => shown.has(id));
    }
    return {
      session: await describeSession(call, context, harnesses, record),
      turns: turns(),
      files: files(),
    };
  }

  return [
    answer(SESSION_ROUTES.shareSession, (call) => (call.body.enabled ? publish(call) : revoke(call))),
    answer(SESSION_ROUTES.getShare, getShare),
    answer(SESSION_ROUTES.revokeShare, revoke),
    answer(SESSION_ROUTES.getSharedView, getSharedView),
  ];
}

async function sessionOf(call: Call): Promise<SharedSession> {
  return { tenant: call.caller.tenant, conversationId: (await requireRecord(call)).conversation.id };
}

function shareOf(id: string | undefined, enabled: boolean): Share {
  return { id: id ?? '', object: 'session.share', url: id ? `${VIEW_PATH}?id=${id}` : '', enabled };
}
