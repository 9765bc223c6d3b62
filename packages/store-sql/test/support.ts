import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'store-sql-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const newPath = () => join(mkdtempSync(join(root, 'case-')), 'harness.db');

/** Takes a SQLite database back to the tables that it had before the kinds of actions, the search and the payers. */
export const UNDO_SEARCH = `drop index usage_days_by_key;
  alter table usage_days drop column paid_by; alter table usage_entries drop column paid_by;
  create unique index usage_days_by_tenant_day_provider_id_model_source on usage_days (tenant, day, provider_id, model, source);
  drop index actions_for_people; drop index actions_by_tenant_kind_position;
  alter table actions drop column kind; create index actions_by_tenant_position on actions (tenant, position);
  drop table search_index; drop table search_terms; drop table conversation_activity;
  alter table deleted_logs drop column conversation_position`;
