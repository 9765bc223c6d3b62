import { z } from 'zod';
import {
  type Api,
  type Block,
  type Entry,
  type Frame,
  type ModelCall,
  SCRIPTED_USAGE,
  type Stop,
  type TextBlock,
  type ToolCall,
} from '../model-call.ts';
import {
  argumentsOf,
  hasCall,
  newId,
  nowInSeconds,
  openAiError,
  ParameterNames,
  Text,
  wordFrames,
} from './wire.ts';

const Message = z.object({ role: z.string(), content: Text, tool_calls: z.array(z.unknown()).nullish() });
const Tool = z.object({
  function: z
    .object({
      name: z.string(),
      description: z.string().optional().catch(undefined),
      parameters: ParameterNames,
    })
    .optional(),
  custom: z.object({ name: z.string() }).optional(),
});
const Request = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  messages: z.array(Message),
  tools: z.array(Tool).nullish(),
  response_format: z
    .object({ type: z.string(), json_schema: z.object({ schema: z.unknown().optional() }).optional() })
    .nullish(),
});

const USAGE = {
  prompt_tokens: SCRIPTED_USAGE.inputTokens,
  prompt_tokens_details: { cached_tokens: SCRIPTED_USAGE.cacheReadTokens },
  completion_tokens: SCRIPTED_USAGE.outputTokens,
  total_tokens: SCRIPTED_USAGE.inputTokens + SCRIPTED_USAGE.outputTokens,
};
const ROLES: Record<string, Entry['role']> = { user: 'user', assistant: 'assistant', tool: 'result' };

function entriesOf({ role, content, tool_calls }: z.infer<typeof Message>): Entry[] {
  const calls = (tool_calls ?? []).map((call): Entry => ({ role: 'call', text: JSON.stringify(call) }));
  return [{ role: ROLES[role] ?? 'system', text: content }, ...calls];
}

function parse(body: unknown): ModelCall {
  const { model, stream, messages, tools, response_format: format } = Request.parse(body);
  return {
    model,
    stream: stream ?? false,
    history: messages.flatMap(entriesOf),
    tools: (tools ?? []).flatMap((tool) => tool.function ?? tool.custom ?? []),
    outputSchema: format?.type === 'json_object' ? {} : format?.json_schema?.schema,
  };
}

function toolCallsOf(blocks: Block[]): object[] {
  return blocks
    .filter((block) => block.type === 'call')
    .map((call: ToolCall) => ({
      id: newId('call'),
      // No harness has another tool that takes free text here. For any other, text stands for malformed arguments.
      ...(call.name === 'apply_patch' && typeof call.input === 'string'
        ? { type: 'custom', custom: { name: call.name, input: call.input } }
        : { type: 'function', function: { name: call.name, arguments: argumentsOf(call) } }),
    }));
}

function textOf(blocks: Block[], type: TextBlock['type']): string {
  return blocks.map((block) => (block.type === type ? block.text : '')).join('');
}

function finishReason(blocks: Block[], stop: Stop | undefined): string {
  if (stop) return stop === 'cut' ? 'length' : 'content_filter';
  return hasCall(blocks) ? 'tool_calls' : 'stop';
}

function head(object: string, model: string): object {
  return { id: newId('chatcmpl'), object, created: nowInSeconds(), model };
}

function whole(blocks: Block[], model: string, stop?: Stop): object {
  const message = {
    role: 'assistant',
    content: textOf(blocks, 'text') || null,
    // OpenAI has no field for reasoning; compatible servers and their clients use this one.
    reasoning_content: textOf(blocks, 'reasoning') || undefined,
    tool_calls: hasCall(blocks) ? toolCallsOf(blocks) : undefined,
  };
  const choices = [{ index: 0, message, finish_reason: finishReason(blocks, stop) }];
  return { ...head('chat.completion', model), choices, usage: USAGE };
}

function* frames(blocks: Block[], model: string, stop?: Stop): Iterable<Frame> {
  const shared = head('chat.completion.chunk', model);
  const chunk = (delta: object, finish_reason: string | null = null): Frame => ({
    data: { ...shared, choices: [{ index: 0, delta, finish_reason }] },
  });
  yield chunk({ role: 'assistant', content: '' });
  for (const block of blocks) {
    if (block.type === 'text') yield* wordFrames(block, (content) => chunk({ content }));
    if (block.type === 'reasoning') yield* wordFrames(block, (word) => chunk({ reasoning_content: word }));
  }
  for (const [index, call] of toolCallsOf(blocks).entries())
    yield chunk({ tool_calls: [{ index, ...call }] });
  yield chunk({}, finishReason(blocks, stop));
  yield { data: { ...shared, choices: [], usage: USAGE } };
  yield { data: '[DONE]' };
}

export const openAiChat: Api = {
  name: 'openai-chat',
  path: /\/chat\/completions$/,
  parse,
  whole,
  frames,
  error: openAiError,
};
