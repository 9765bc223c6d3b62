import type { JSONSchema7 } from '@ai-sdk/provider';
import type { Fields } from './fields.ts';

/** A schema is passed on unread: what a vendor takes of it is for the side that calls the vendor. */
export function schemaAt(holder: Fields, key: string): JSONSchema7 | undefined {
  return holder.object(key)?.value;
}

export function inputSchemaAt(tool: Fields, key: string): JSONSchema7 {
  return schemaAt(tool, key) ?? { type: 'object', properties: {} };
}
