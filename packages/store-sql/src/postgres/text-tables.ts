import { DAY_KEY } from '../usage.ts';

export interface TextTable {
  name: string;
  /** The column that holds a tenant's text. */
  text: string;
  key: string[];
  /** Only the erasure of a tenant deletes from it. */
  outlivesConversations?: true;
}

export const TEXT_TABLES: readonly TextTable[] = [
  { name: 'conversations', text: 'record', key: ['position'] },
  { name: 'executions', text: 'progress', key: ['position'] },
  { name: 'events', text: 'data', key: ['id'] },
  { name: 'actions', text: 'record', key: ['position'] },
  { name: 'artifacts', text: 'record', key: ['position'] },
  { name: 'documents', text: 'record', key: ['position'] },
  { name: 'search_terms', text: 'terms', key: ['id'] },
  { name: 'usage_labels', text: 'value', key: ['execution_id', 'tenant', 'name'] },
  { name: 'usage_entries', text: 'model', key: ['id', 'tenant'], outlivesConversations: true },
  { name: 'usage_days', text: 'model', key: DAY_KEY, outlivesConversations: true },
];
