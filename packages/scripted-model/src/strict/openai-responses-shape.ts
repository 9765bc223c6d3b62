import { z } from 'zod';
import { Effort, FORMAT_FIELDS, FUNCTION_FIELDS, ImageUrl, Name, REQUEST_FIELDS } from './openai.ts';
import { JsonObject, known, listOrString, typedAs } from './shape.ts';

const idOf = (prefix: string): z.ZodType<string | null | undefined> =>
  z.string().max(64).startsWith(prefix, `expected an ID that begins with '${prefix}'`).nullish();
const call_id = z.string().min(1).max(64);

const OF_TOOLS = known('allowed_callers', 'async', 'defer_loading');
const FunctionTool = z.strictObject({
  type: z.literal('function'),
  ...FUNCTION_FIELDS,
  ...OF_TOOLS,
  ...known('output_schema'),
});
const CustomTool = z.strictObject({
  type: z.literal('custom'),
  name: FUNCTION_FIELDS.name,
  ...OF_TOOLS,
  ...known('description', 'format'),
});
const Tool = z.discriminatedUnion('type', [
  FunctionTool,
  CustomTool,
  z.strictObject({
    type: z.literal('namespace'),
    name: Name,
    description: z.string(),
    tools: z.array(z.discriminatedUnion('type', [FunctionTool, CustomTool])).min(1),
  }),
  z.looseObject({
    type: z.enum([
      ...([
        'apply_patch',
        'code_interpreter',
        'computer',
        'file_search',
        'image_generation',
        'local_shell',
      ] as const),
      ...(['mcp', 'shell', 'tool_search', 'web_search', 'web_search_preview'] as const),
    ]),
  }),
]);
export type Tool = z.infer<typeof Tool>;

const InputPart = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('input_text'), text: z.string(), ...known('prompt_cache_breakpoint') }),
  z.strictObject({
    type: z.literal('input_image'),
    image_url: ImageUrl.nullish(),
    ...known('detail', 'file_id', 'prompt_cache_breakpoint'),
  }),
  z.looseObject({ type: z.literal('input_file') }),
]);
const OutputPart = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('output_text'), text: z.string(), ...known('annotations', 'logprobs') }),
  z.strictObject({ type: z.literal('refusal'), refusal: z.string() }),
]);
const InputContent = listOrString(InputPart, (text) => [{ type: 'input_text', text }]);

const OF_MESSAGES = { type: z.literal('message'), id: idOf('msg'), ...known('status', 'phase') };
const OF_CALLS = { call_id, name: Name, namespace: Name.nullish(), ...known('status', 'async', 'caller') };
const Item = z.discriminatedUnion('type', [
  z.discriminatedUnion('role', [
    z.strictObject({ ...OF_MESSAGES, role: z.enum(['user', 'system', 'developer']), content: InputContent }),
    z.strictObject({
      ...OF_MESSAGES,
      role: z.literal('assistant'),
      content: listOrString(OutputPart, (text) => [{ type: 'output_text', text }]),
    }),
  ]),
  z.strictObject({ type: z.literal('function_call'), id: idOf('fc'), ...OF_CALLS, arguments: z.string() }),
  z.strictObject({ type: z.literal('custom_tool_call'), id: idOf('ctc'), ...OF_CALLS, input: z.string() }),
  z.strictObject({
    type: z.enum(['function_call_output', 'custom_tool_call_output']),
    call_id,
    output: InputContent,
    ...known('id', 'caller', 'name', 'namespace', 'status'),
  }),
  z.strictObject({
    type: z.literal('reasoning'),
    id: idOf('rs'),
    summary: z.array(z.strictObject({ type: z.literal('summary_text'), text: z.string() })),
    content: z.array(z.unknown()).max(0).nullish(),
    encrypted_content: z.string().nullish(),
    ...known('status'),
  }),
  z.strictObject({ type: z.literal('item_reference'), id: z.string() }),
  z.looseObject({ type: z.enum(['additional_tools', 'tool_search_output']), tools: z.array(Tool) }),
  z.looseObject({
    type: z.enum([
      ...(['agent_message', 'compaction', 'compaction_trigger', 'configuration_update'] as const),
      ...(['tool_search_call', 'web_search_call', 'apply_patch_call', 'apply_patch_call_output'] as const),
    ]),
  }),
]);
export type Item = z.infer<typeof Item>;

export const Request = z.strictObject({
  ...REQUEST_FIELDS,
  instructions: z.string().nullish(),
  input: listOrString(typedAs('message', Item), (content) => [{ role: 'user', content }]).refine(
    (items) => items.length > 0,
    'empty array',
  ),
  tools: z.array(Tool).nullish(),
  tool_choice: z.union([z.enum(['none', 'auto', 'required']), JsonObject]).nullish(),
  max_output_tokens: z.int().min(16).nullish(),
  include: z.array(z.string()).nullish(),
  reasoning: z
    .strictObject({
      effort: Effort,
      summary: z.enum(['auto', 'concise', 'detailed']).nullish(),
      ...known('context', 'mode'),
    })
    .nullish(),
  text: z
    .strictObject({
      format: z
        .discriminatedUnion('type', [
          z.strictObject({ type: z.enum(['text', 'json_object']) }),
          z.strictObject({ type: z.literal('json_schema'), ...FORMAT_FIELDS }),
        ])
        .nullish(),
      verbosity: z.enum(['low', 'medium', 'high']).nullish(),
    })
    .nullish(),
  stream_options: z.strictObject(known('include_obfuscation', 'reasoning_summary_delivery')).nullish(),
  ...known('background', 'client_metadata', 'context_management', 'conversation', 'max_tool_calls'),
  ...known('previous_response_id', 'prompt', 'truncation'),
});
