import type { Store, StoredDocument } from '@harness-runtime/core';
import type { Commit } from '@harness-runtime/core/internal';
import { type ExecutionEvent, type Json, ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { type AuditRecord, DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import type { Call } from '@harness-runtime/server';
import { COLLECTIONS } from '../collections.ts';
import { recordsOf } from '../records.ts';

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
      { tenant, collection: COLLECTIONS.audit.name, id: actionId, value: record as Json },
      ...(isPersonal
        ? [{ tenant, collection: COLLECTIONS.auditReasons.name, id: actionId, conversationId, value: reason }]
        : []),
    ];
  });
}

export async function listAuditRecords(
  store: Store,
  { caller, query }: Call,
): Promise<{ records: AuditRecord[]; nextCursor: string | null }> {
  const given = validateRequest(DEPLOYMENT_ROUTES.listAuditRecords.query, query);
  const { tenant = caller.tenant, actionId, cursor, limit = PAGE_SIZE } = given;
  if (tenant !== caller.tenant && !caller.admin)
    throw new ProtocolError(
      'FORBIDDEN',
      "Only an admin may read another tenant's records. Leave `tenant` out.",
    );
  const records = recordsOf(store, COLLECTIONS.audit, tenant);
  async function withReason(record: AuditRecord): Promise<AuditRecord> {
    const reason = await recordsOf(store, COLLECTIONS.auditReasons, tenant).get(record.actionId);
    return reason === undefined ? record : { ...record, reason };
  }
  if (actionId !== undefined) {
    const record = await records.get(actionId);
    return { records: record ? [await withReason(record)] : [], nextCursor: null };
  }
  const page = await records.page({ cursor, limit: Math.min(limit, PAGE_SIZE) });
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
