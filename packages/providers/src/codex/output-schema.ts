import type { JsonObject } from '@harness-runtime/protocol';
import { z } from 'zod';

const notes = { title: z.string().optional(), description: z.string().optional() };
const scalarType = z.enum(['string', 'number', 'integer', 'boolean', 'null']);

const StrictObject: z.ZodType = z
  .strictObject({
    ...notes,
    $schema: z.string().optional(),
    type: z.literal('object'),
    properties: z.record(
      z.string(),
      z.lazy(() => StrictValue),
    ),
    required: z.array(z.string()),
    additionalProperties: z.literal(false),
  })
  .refine(
    ({ properties, required }) =>
      JSON.stringify(Object.keys(properties).sort()) === JSON.stringify(required.toSorted()),
  );

const StrictValue: z.ZodType = z.union([
  StrictObject,
  z.strictObject({ ...notes, type: z.literal('array'), items: z.lazy(() => StrictValue) }),
  z.strictObject({
    ...notes,
    type: z.union([scalarType, z.array(scalarType)]),
    enum: z.array(z.unknown()).optional(),
  }),
]);

/**
 * Codex sends a schema to the model in strict mode, where OpenAI refuses optional properties, open objects and
 * many keywords. Only a plainly strict schema goes that way, and any other is put in the prompt.
 */
export function withOutputSchema(
  prompt: string,
  schema: JsonObject | undefined,
): { text: string; outputSchema?: JsonObject } {
  if (!schema) return { text: prompt };
  if (StrictObject.safeParse(schema).success) return { text: prompt, outputSchema: schema };
  const demand = 'Your final message must be one JSON value, with no other text, that fits this JSON Schema:';
  return { text: `${prompt}\n\n${demand}\n${JSON.stringify(schema)}` };
}
