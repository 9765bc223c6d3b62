import { z } from 'zod';
import {
  checkFormat,
  checkFunction,
  checkJsonIsNamed,
  Effort,
  FORMAT_FIELDS,
  FUNCTION_FIELDS,
  ImageUrl,
  Name,
  REQUEST_FIELDS,
  WORDING,
} from './openai.ts';
import { JsonObject, known, listOrString, readShape, refuse } from './shape.ts';
import type { Received, Thinking } from './vendor.ts';

// Unlike Responses, this API passes over a field that it does not know within a message or a tool.
const CallId = z.string().min(1).max(40);
const Text = z.object({ type: z.literal('text'), text: z.string() });
const UserPart = z.discriminatedUnion('type', [
  Text,
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: ImageUrl }) }),
  z.object({ type: z.enum(['file', 'input_audio']) }),
]);
const contentOf = (part: z.ZodType): z.ZodType<unknown[]> =>
  listOrString(part, (text) => [{ type: 'text', text }]).refine((parts) => parts.length > 0, 'empty array');
const Call = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('function'),
    id: CallId,
    function: z.object({ name: Name, arguments: z.string() }),
  }),
  z.object({ type: z.literal('custom'), id: CallId, custom: z.object({ name: Name, input: z.string() }) }),
]);
const Message = z.discriminatedUnion('role', [
  z.object({ role: z.enum(['system', 'developer']), content: contentOf(Text) }),
  z.object({ role: z.literal('user'), content: contentOf(UserPart) }),
  z.object({
    role: z.literal('assistant'),
    content: contentOf(Text).nullish(),
    tool_calls: z.array(Call).min(1, 'empty array').nullish(),
  }),
  z.object({ role: z.literal('tool'), tool_call_id: CallId, content: contentOf(Text) }),
]);
const Tool = z.discriminatedUnion('type', [
  z.object({ type: z.literal('function'), function: z.object(FUNCTION_FIELDS) }),
  z.object({ type: z.literal('custom'), custom: z.object({ name: Name.max(64) }) }),
]);
const Request = z.strictObject({
  ...REQUEST_FIELDS,
  messages: z.array(Message).min(1, 'empty array'),
  tools: z.array(Tool).max(128).nullish(),
  tool_choice: z.union([z.enum(['none', 'auto', 'required']), JsonObject]).nullish(),
  max_tokens: z.int().min(1).nullish(),
  max_completion_tokens: z.int().min(1).nullish(),
  reasoning_effort: Effort,
  response_format: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.enum(['text', 'json_object']) }),
      z.strictObject({ type: z.literal('json_schema'), json_schema: z.strictObject(FORMAT_FIELDS) }),
    ])
    .nullish(),
  stop: z.union([z.string(), z.array(z.string()).max(4)]).nullish(),
  stream_options: z.strictObject(known('include_usage', 'include_obfuscation')).nullish(),
  ...known('audio', 'frequency_penalty', 'logit_bias', 'logprobs', 'modalities', 'n', 'prediction'),
  ...known('presence_penalty', 'seed', 'verbosity', 'web_search_options', 'thinking'),
});

export function checkOpenAiChat({ body }: Received): Thinking {
  const request = readShape(Request, body, WORDING);
  const { messages, tools, response_format: format } = request;
  // DeepSeek serves this API too, with one field of its own.
  if (request.thinking && !request.model.startsWith('deepseek')) refuse(WORDING.unknown([], 'thinking'));
  for (const tool of tools ?? []) if (tool.type === 'function') checkFunction(tool.function);
  for (const field of ['tool_choice', 'parallel_tool_calls'] as const)
    if (request[field] != null && !tools?.length)
      refuse(`'${field}' is only allowed when 'tools' are specified.`);
  if (request.stream_options && !request.stream)
    refuse("The 'stream_options' parameter is only allowed when 'stream' is enabled.");
  if (request.max_tokens && request.max_completion_tokens)
    refuse("Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.");
  if (format?.type === 'json_schema') checkFormat(format.json_schema);
  if (format?.type === 'json_object') checkJsonIsNamed(messages);
  checkOrder(messages);
  // The servers that give reasoning in this API give it unasked.
  return { isShown: true };
}

function checkOrder(messages: z.infer<typeof Message>[]): void {
  const open = new Set<string>();
  const checkAllAnswered = (): void => {
    if (open.size === 0) return;
    refuse(
      `An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. These had none: ${[...open].join(', ')}`,
    );
  };
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'tool') checkAllAnswered();
    else if (!open.delete(message.tool_call_id))
      refuse(
        `Invalid 'messages[${index}]': messages with role 'tool' must be a response to a preceding message with 'tool_calls'.`,
      );
    if (message.role !== 'assistant') continue;
    if (!message.content && !message.tool_calls)
      refuse(`Invalid 'messages[${index}].content': expected a string, got null.`);
    for (const { id } of message.tool_calls ?? []) open.add(id);
  }
  checkAllAnswered();
}
