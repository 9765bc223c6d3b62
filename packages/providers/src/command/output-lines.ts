import { readJsonLines } from '@harness-runtime/host';
import { EVENT_TYPES, ToolKindSchema } from '@harness-runtime/protocol';
import { JsonSchema } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import { skipped } from '../shared/harness-process.ts';

const OutputLineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('reasoning'), text: z.string() }),
  z.object({
    type: z.literal('tool'),
    name: z.string().min(1),
    kind: ToolKindSchema.optional(),
    input: JsonSchema.optional(),
    output: z.string().optional(),
    diff: z.string().optional(),
    failed: z.boolean().optional(),
  }),
  z.object({ type: z.literal('usage'), ...EVENT_TYPES['usage.updated'].data.shape }),
  z.object({ type: z.literal('notice'), message: z.string(), code: z.string().min(1).optional() }),
  z.object({ type: z.literal('error'), message: z.string(), status: z.int().min(400).max(599).optional() }),
]);
export type OutputLine = z.infer<typeof OutputLineSchema>;

export const LineRuleSchema = z.strictObject({
  when: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe('The values that a line must have, by dotted path. Every line fits if absent.'),
  type: z
    .enum(['text', 'reasoning', 'tool', 'usage', 'notice', 'error', 'ignore'])
    .describe('What such a line is.'),
  fields: z.record(z.string(), z.string()).optional().describe('The dotted path of each field of that type.'),
});
type LineRule = z.infer<typeof LineRuleSchema>;

export async function* readOutputLines(
  name: string,
  stdout: AsyncIterable<Uint8Array>,
  rules: readonly LineRule[],
): AsyncGenerator<OutputLine> {
  for await (const lines of readJsonLines(stdout)) {
    for (const line of lines) {
      if ('invalid' in line) {
        yield { type: 'notice', ...skipped(name, line.invalid) };
        continue;
      }
      const rule = rules.find((each) => fits(each, line.value));
      if (rule?.type === 'ignore') continue;
      yield understand(name, rule ? restate(rule, line.value) : line.value, line.value);
    }
  }
}

function understand(name: string, value: unknown, printed: unknown): OutputLine {
  const parsed = OutputLineSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const text = JSON.stringify(printed);
  // To skip a malformed error would turn a failure into a success.
  if (valueAt(value, 'type') === 'error') return { type: 'error', message: text };
  return { type: 'notice', ...skipped(name, text) };
}

function fits({ when = {} }: LineRule, line: unknown): boolean {
  return Object.entries(when).every(([path, wanted]) => valueAt(line, path) === wanted);
}

function restate({ type, fields = {} }: LineRule, line: unknown): object {
  const values = Object.entries(fields).map(([field, path]) => [field, valueAt(line, path)]);
  return { ...Object.fromEntries(values), type };
}

function valueAt(value: unknown, path: string): unknown {
  return path.split('.').reduce((outer, key) => {
    const holds = typeof outer === 'object' && outer !== null && Object.hasOwn(outer, key);
    return holds ? Reflect.get(outer, key) : undefined;
  }, value);
}
