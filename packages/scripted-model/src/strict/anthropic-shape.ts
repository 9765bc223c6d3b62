import { z } from 'zod';
import { JsonObject, known, listOrString, typedAs, type Wording } from './shape.ts';

export const WORDING: Wording = {
  unknown: (parent, key) => `${[...parent, key].join('.')}: Extra inputs are not permitted`,
  missing: (path) => `${path.join('.')}: Field required`,
  invalid: (path, problem) => `${path.join('.')}: ${problem}`,
};

const matching = (pattern: RegExp): z.ZodString =>
  z.string().regex(pattern, `String should match pattern '${pattern.source}'`);
const CallId = matching(/^[a-zA-Z0-9_-]+$/);
const cache_control = z
  .strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional(), ...known('scope') })
  .nullish();
const asText = (text: string): object[] => (text ? [{ type: 'text', text }] : []);

const Text = z.strictObject({
  type: z.literal('text'),
  text: z
    .string()
    .min(1, 'text content blocks must be non-empty')
    .regex(/\S/, 'text content blocks must contain non-whitespace text'),
  cache_control,
  ...known('citations'),
});
const Image = z.strictObject({
  type: z.literal('image'),
  source: z.discriminatedUnion('type', [
    z.strictObject({
      type: z.literal('base64'),
      media_type: z.enum(['image/jpeg', 'image/png', 'image/gif', 'image/webp']),
      data: z.base64().min(1),
    }),
    z.strictObject({ type: z.literal('url'), url: z.url({ protocol: /^https$/ }) }),
    z.strictObject({ type: z.literal('file'), file_id: z.string() }),
  ]),
  cache_control,
  ...known('transformations'),
});
const Source = z.looseObject({ type: z.enum(['document', 'search_result']), cache_control });
const ResultPart = z.discriminatedUnion('type', [
  Text,
  Image,
  Source,
  z.strictObject({ type: z.literal('tool_reference'), tool_name: z.string(), cache_control }),
]);
const Result = z.strictObject({
  type: z.literal('tool_result'),
  tool_use_id: CallId,
  content: listOrString(ResultPart, (text) => asText(text.trim())).optional(),
  is_error: z.boolean().optional(),
  cache_control,
  ...known('status', 'toolset_name'),
});
const AssistantBlock = z.discriminatedUnion('type', [
  Text,
  z.strictObject({
    type: z.literal('tool_use'),
    id: CallId,
    name: z.string().min(1).max(200),
    input: JsonObject,
    cache_control,
    ...known('caller', 'toolset_name'),
  }),
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
]);
const ToolChange = z.looseObject({ type: z.enum(['tool_addition', 'tool_removal']), cache_control });
const effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']).nullish();

const Message = z.discriminatedUnion('role', [
  z.strictObject({
    role: z.literal('user'),
    content: listOrString(z.discriminatedUnion('type', [Text, Image, Source, Result]), asText),
  }),
  z.strictObject({ role: z.literal('assistant'), content: listOrString(AssistantBlock, asText) }),
  z.strictObject({
    role: z.literal('system'),
    content: listOrString(z.discriminatedUnion('type', [Text, ToolChange]), asText).default([]),
    output_config: z.strictObject({ effort }).nullish(),
    ...known('clear_at'),
  }),
]);
export type Message = z.infer<typeof Message>;

const CustomTool = z.strictObject({
  type: z.literal('custom'),
  name: matching(/^[a-zA-Z0-9_-]{1,128}$/),
  description: z.string().optional(),
  input_schema: z.looseObject({ type: z.literal('object') }),
  strict: z.boolean().optional(),
  cache_control,
  ...known('allowed_callers', 'defer_loading', 'eager_input_streaming', 'input_examples'),
});
/** The vendor's own tools have a date in their type. */
const isServerTool = (tool: unknown): boolean => /_\d{8}$/.test(Object(tool).type);
const Tools = z.preprocess(
  (tools) => (Array.isArray(tools) ? tools.filter((tool) => !isServerTool(tool)) : tools),
  z.array(typedAs('custom', CustomTool)),
);

const oneAtMost = { disable_parallel_tool_use: z.boolean().optional() };
const display = z.enum(['summarized', 'omitted', 'updates', 'titles']).nullish();
const Format = z.strictObject({ type: z.literal('json_schema'), schema: JsonObject });

export const Request = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().min(1),
  messages: z.array(Message).min(1, 'at least one message is required'),
  system: listOrString(Text, asText).default([]),
  tools: Tools.default([]),
  tool_choice: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.enum(['auto', 'any']), ...oneAtMost }),
      z.strictObject({ type: z.literal('tool'), name: z.string(), ...oneAtMost }),
      z.strictObject({ type: z.literal('none') }),
    ])
    .optional(),
  thinking: z
    .discriminatedUnion('type', [
      z.strictObject({
        type: z.literal('enabled'),
        budget_tokens: z.int().min(1024),
        display,
        ...known('block_binding'),
      }),
      z.strictObject({ type: z.literal('adaptive'), display, ...known('block_binding') }),
      z.strictObject({ type: z.enum(['disabled', 'between_tools']) }),
    ])
    .optional(),
  output_config: z.strictObject({ effort, format: Format.nullish(), ...known('task_budget') }).optional(),
  stream: z.boolean().optional(),
  temperature: z.number().min(0).max(1).optional(),
  top_p: z.number().min(0).max(1).optional(),
  top_k: z.int().min(0).optional(),
  stop_sequences: z
    .array(z.string().regex(/\S/, 'each stop sequence must contain non-whitespace'))
    .optional(),
  metadata: z.strictObject({ user_id: z.string().max(512).nullish() }).optional(),
  cache_control,
  ...known('container', 'diagnostics', 'inference_geo', 'service_tier', 'speed'),
  ...known('compaction', 'context_management', 'fallbacks', 'mcp_servers', 'output_format'),
});
export type Request = z.infer<typeof Request>;
