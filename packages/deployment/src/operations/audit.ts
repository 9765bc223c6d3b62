import type { Store, StoredDocument } from '@harness-runtime/core';
import type { Commit } from '@harness-runtime/core/internal';
import { type ExecutionEvent, type Json, ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { type AuditRecord, DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';

type Resolution = ExecutionEvent<'action.responded' | 'action.withdrawn'>;

const collection = 'audit';
const PAGE_SIZE = 100;

export function auditDocuments({ tenant, caller, events, execution }: Commit): StoredDocument[] {
  return events.filter(isResolution).map((event) => {
    const { actionId, reason } = event.data;
    const record: AuditRecord = {
      actionId,
      executionId: execution.id,
      conversationId: execution.conversationId,
      decision: decisionOf(event),
      ...(reason !== undefined && { reason }),
      ...(caller && {
        caller: { tenant: caller.tenant, ...(caller.id && { id: caller.id }), admin: caller.admin },
      }),
      time: event.time,
    };
    return { tenant, collection, id: actionId, value: record as Json };
  });
}

export async function listAuditRecords(
  store: Store,
  { caller, query }: Call,
): Promise<{ records: Json[]; nextCursor: string | null }> {
  const given = validateRequest(DEPLOYMENT_ROUTES.listAuditRecords.query, query);
  const { tenant = caller.tenant, actionId, cursor, limit = PAGE_SIZE } = given;
  if (tenant !== caller.tenant && !caller.admin)
    throw new ProtocolError(
      'FORBIDDEN',
      "Only an admin may read another tenant's records. Leave `tenant` out.",
    );
  if (actionId !== undefined) {
    const record = await store.getDocument(tenant, { collection, id: actionId });
    return { records: record ? [record] : [], nextCursor: null };
  }
  const page = await store.listDocuments(tenant, collection, { cursor, limit: Math.min(limit, PAGE_SIZE) });
  return { records: page.values, nextCursor: page.nextCursor };
}

function isResolution(event: ExecutionEvent): event is Resolution {
  return event.type === 'action.responded' || event.type === 'action.withdrawn';
}

function decisionOf({ type, data }: Resolution): AuditRecord['decision'] {
  if (type === 'action.withdrawn') return 'withdrawn';
  if (data.approved === false) return 'denied';
  return data.value === undefined ? 'approved' : 'answered';
}
