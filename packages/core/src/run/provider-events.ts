import { ArtifactSchema, EVENT_TYPES, ProtocolError } from '@harness-runtime/protocol';
import { describeIssues, exceedsDepth, findIssues, MAX_JSON_DEPTH } from '@harness-runtime/protocol/internal';
import type { z } from 'zod';
import type { ProviderEvent } from '../ports/provider.ts';

const SCHEMAS: Record<ProviderEvent['type'], z.ZodType> = {
  'output.text.delta': EVENT_TYPES['output.text.delta'].data,
  'output.text.done': EVENT_TYPES['output.text.delta'].data
    .partial({ text: true })
    .extend({ continues: EVENT_TYPES['output.text.done'].data.shape.continues }),
  'output.reasoning.delta': EVENT_TYPES['output.reasoning.delta'].data,
  'tool.started': EVENT_TYPES['tool.started'].data,
  'tool.output.delta': EVENT_TYPES['tool.output.delta'].data,
  'tool.completed': EVENT_TYPES['tool.completed'].data,
  'plan.updated': EVENT_TYPES['plan.updated'].data,
  'usage.updated': EVENT_TYPES['usage.updated'].data,
  'artifact.created': ArtifactSchema.pick({ name: true, mediaType: true, uri: true, metadata: true }).partial(
    {
      metadata: true,
    },
  ),
  notice: EVENT_TYPES.notice.data,
  'provider.event': EVENT_TYPES['provider.event'].data,
};

/** A checked copy of an event that a provider emitted. Throws PROVIDER_ERROR. */
export function parseProviderEvent({ type, data }: ProviderEvent): ProviderEvent {
  if (!Object.hasOwn(SCHEMAS, type)) {
    throw new ProtocolError('PROVIDER_ERROR', `The provider emitted ${String(type)}, which it may not.`);
  }
  return { type, data: parseFromProvider(SCHEMAS[type], data, `${type} event`) } as ProviderEvent;
}

export function parseFromProvider<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const tooDeep = exceedsDepth(value, MAX_JSON_DEPTH);
  const parsed = tooDeep ? undefined : schema.safeParse(value);
  if (parsed?.success) return parsed.data;
  const why = tooDeep
    ? `nested deeper than ${MAX_JSON_DEPTH} levels`
    : describeIssues(findIssues(schema, value));
  throw new ProtocolError('PROVIDER_ERROR', `The provider gave an invalid ${what}: ${why}.`);
}
