import type { Json } from '@harness-runtime/protocol';
import { z } from 'zod';

const PLACEHOLDERS = [
  'home',
  'workspace',
  'model',
  'contextWindow',
  'maxOutputTokens',
  'effort',
  'baseUrl',
  'origin',
  'apiKey',
  'instructions',
  'skills',
  'mcpServers',
  'prompt',
  'promptFile',
] as const;
type Placeholder = (typeof PLACEHOLDERS)[number];
export type Values = { [Name in Placeholder]?: Json | undefined };

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

/** The names of the placeholders anywhere in a value. */
export function placeholdersIn(template: unknown): string[] {
  return [...(JSON.stringify(template) ?? '').matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

export function templated<Schema extends z.ZodType>(schema: Schema): Schema {
  return schema.superRefine((template, context) => {
    const unknown = placeholdersIn(template).find((name) => !PLACEHOLDERS.some((known) => known === name));
    if (unknown === undefined) return;
    const message = `holds {{${unknown}}}, which is not one of: ${PLACEHOLDERS.join(', ')}`;
    context.addIssue({ code: 'custom', message });
  });
}

export const TextTemplateSchema = templated(z.string());

/** Absent if any of its values is. One pass, so that what a value holds is never read as a placeholder. */
export function fillText(template: string, values: Values): string | undefined {
  let isWhole = true;
  const text = template.replace(PLACEHOLDER, (_, name: Placeholder) => {
    const value = values[name];
    isWhole &&= value !== undefined;
    return typeof value === 'string' ? value : JSON.stringify(value);
  });
  return isWhole ? text : undefined;
}

/** A string that is one placeholder becomes that value, whatever its type. What is absent is left out. */
export function fillJson(template: Json, values: Values): Json | undefined {
  if (typeof template === 'string') {
    const [, name] = /^\{\{\s*(\w+)\s*\}\}$/.exec(template) ?? [];
    return name ? values[name as Placeholder] : fillText(template, values);
  }
  if (typeof template !== 'object' || template === null) return template;
  if (Array.isArray(template))
    return template.map((item) => fillJson(item, values)).filter((item) => item !== undefined);
  const fields = Object.entries(template).map(([key, item]) => [
    fillText(key, values),
    fillJson(item, values),
  ]);
  return Object.fromEntries(fields.filter((field) => !field.includes(undefined)));
}
