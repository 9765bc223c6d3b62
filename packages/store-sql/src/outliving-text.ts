import { AUDIT, AUDIT_REASONS, isFreeText } from '@harness-runtime/core/internal';
import { type Expression, type ExpressionBuilder, type Kysely, type SqlBool, sql } from 'kysely';
import type { Transaction } from './database.ts';
import { escaped, type Tables, unescaped } from './tables.ts';

type LabelFilter = (label: ExpressionBuilder<Tables, 'usage_labels'>) => Expression<SqlBool>;
type AuditRow = { position: number; tenant: string; id: string; record: string };

/** Deletes those of the chosen labels that are free text. The ledger keeps the rest, and every count. */
export async function eraseFreeText(
  builder: Kysely<Tables>,
  transaction: Transaction,
  isChosen: LabelFilter,
): Promise<void> {
  // Spares reading the ids, which most labels are. A line feed is stored with a backslash.
  const mayBeText = sql<boolean>`(name = 'title' or value like '% %' or value like '%\\%' escape '!' or octet_length(value) > length(value))`;
  const labels = builder.selectFrom('usage_labels').selectAll().where(isChosen).where(mayBeText);
  for (const { value, ...key } of await transaction.rows<Tables['usage_labels']>(labels.compile())) {
    if (!isFreeText(unescaped(key.name), unescaped(value))) continue;
    await transaction.run(
      builder
        .deleteFrom('usage_labels')
        .where((label) => label.and(key))
        .compile(),
    );
  }
}

/** 0.1.0 kept a person's reason in the audit record itself. It moves to a document that goes with the conversation. */
export async function detachAuditReasons(builder: Kysely<Tables>, transaction: Transaction): Promise<void> {
  const records = builder
    .selectFrom('documents')
    .select(['position', 'tenant', 'id', 'record'])
    .where('collection', '=', AUDIT)
    .where('record', 'like', '%"reason":%');
  for (const { position, tenant, id, record } of await transaction.rows<AuditRow>(records.compile())) {
    const { reason, ...rest } = JSON.parse(record);
    if (reason === undefined || rest.decision === 'withdrawn') continue;
    const update = builder.updateTable('documents').set({ record: JSON.stringify(rest) });
    await transaction.run(update.where('position', '=', position).compile());
    await transaction.run(
      sql`insert into documents (tenant, collection, id, conversation_id, record)
        select tenant, ${AUDIT_REASONS}, ${id}, id, ${JSON.stringify(reason)} from conversations
        where id = ${escaped(rest.conversationId)} and tenant = ${tenant}`.compile(builder),
    );
  }
}
