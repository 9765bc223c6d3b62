import type { Store, StoredDocument } from '@harness-runtime/core';
import { AUDIT, AUDIT_REASONS, type Commit } from '@harness-runtime/core/internal';
import { type ExecutionEvent, type Json, ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { type AuditRecord, DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';

type Resolution = ExecutionEvent<'action.responded' | 'action.withdrawn'>;

const PAGE_SIZE = 100;

export function auditDocuments({ tenant, caller, events, execution }: Commit): StoredDocument[] {
  return events.filter(isResolution).flatMap((event) => {
    const { actionId, reason } = event.data;
    const { conversationId } = execution;
    // A withdrawal's is one of our own words.
    const isPersonal = reason !== undefined && event.type === 'action.responded';
    const record: AuditRecord = {
      actionId,
      executionId: execution.id,
      conversationId,
      decision: decisionOf(event),
      ...(reason !== undefined && !isPersonal && { reason }),
      ...(caller && {
        caller: { tenant: caller.tenant, ...(caller.id && { id: caller.id }), admin: caller.admin },
      }),
      time: event.time,
    };
    return [
      { tenant, collection: AUDIT, id: actionId, value: record as Json },
      ...(isPersonal
        ? [{ tenant, collection: AUDIT_REASONS, id: actionId, conversationId, value: reason }]
        : []),
    ];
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
  async function withReason(stored: Json): Promise<Json> {
    const record = stored as AuditRecord;
    const reason = await store.getDocument(tenant, { collection: AUDIT_REASONS, id: record.actionId });
    return reason === undefined ? stored : ({ ...record, reason } as Json);
  }
  if (actionId !== undefined) {
    const record = await store.getDocument(tenant, { collection: AUDIT, id: actionId });
    return { records: record ? [await withReason(record)] : [], nextCursor: null };
  }
  const page = await store.listDocuments(tenant, AUDIT, { cursor, limit: Math.min(limit, PAGE_SIZE) });
  return { records: await Promise.all(page.values.map(withReason)), nextCursor: page.nextCursor };
}

function isResolution(event: ExecutionEvent): event is Resolution {
  return event.type === 'action.responded' || event.type === 'action.withdrawn';
}

function decisionOf({ type, data }: Resolution): AuditRecord['decision'] {
  if (type === 'action.withdrawn') return 'withdrawn';
  if (data.approved === false) return 'denied';
  return data.value === undefined ? 'approved' : 'answered';
}
