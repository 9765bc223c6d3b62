import { z } from 'zod';
import {
  type Api,
  type Block,
  type Entry,
  type Frame,
  type ModelCall,
  SCRIPTED_USAGE,
  type Stop,
} from '../model-call.ts';
import { argumentsOf, hasCall, newId, ParameterNames, Text, wordFrames } from './wire.ts';

const Part = z.object({
  type: z.string(),
  text: z.string().optional(),
  input: z.unknown().optional(),
  content: Text.catch(''),
});
const Message = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  content: z.union([z.string(), z.array(Part)]),
});
const Request = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  system: Text,
  messages: z.array(Message),
  tools: z
    .array(z.object({ name: z.string(), description: z.string().optional(), input_schema: ParameterNames }))
    .default([]),
  output_config: z.object({ format: z.object({ schema: z.unknown() }).nullish() }).optional(),
});

// This API counts cached tokens apart from input tokens.
const USAGE = {
  input_tokens: SCRIPTED_USAGE.inputTokens - SCRIPTED_USAGE.cacheReadTokens,
  cache_read_input_tokens: SCRIPTED_USAGE.cacheReadTokens,
  cache_creation_input_tokens: 0,
  output_tokens: SCRIPTED_USAGE.outputTokens,
};
const SIGNATURE = 'scripted';
const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function entriesOf({ role, content }: z.infer<typeof Message>): Entry[] {
  if (typeof content === 'string') return [{ role, text: content }];
  return content.map((part) => {
    if (part.type === 'tool_result') return { role: 'result', text: part.content };
    if (part.type === 'tool_use') return { role: 'call', text: JSON.stringify(part.input ?? {}) };
    return { role, text: part.text ?? '' };
  });
}

function parse(body: unknown): ModelCall {
  const { model, stream, system, messages, tools, output_config } = Request.parse(body);
  return {
    model,
    stream,
    history: [{ role: 'system', text: system }, ...messages.flatMap(entriesOf)],
    tools: tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      parameters: input_schema,
    })),
    outputSchema: output_config?.format?.schema,
  };
}

function contentOf(block: Block): object {
  if (block.type === 'call')
    return { type: 'tool_use', id: newId('toolu'), name: block.name, input: block.input };
  if (block.type === 'text') return { type: 'text', text: block.text };
  return { type: 'thinking', thinking: block.text, signature: SIGNATURE };
}

function ending(blocks: Block[], stop: Stop | undefined): object {
  if (stop === 'cut') return { stop_reason: 'max_tokens', stop_sequence: null };
  if (stop === 'refusal')
    return {
      stop_reason: stop,
      stop_sequence: null,
      stop_details: { type: stop, category: null, explanation: null },
    };
  return { stop_reason: hasCall(blocks) ? 'tool_use' : 'end_turn', stop_sequence: null };
}

function whole(blocks: Block[], model: string, stop?: Stop): object {
  const content = blocks.map(contentOf);
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content,
    ...ending(blocks, stop),
    usage: USAGE,
  };
}

function event(type: string, fields: object = {}): Frame {
  return { event: type, data: { type, ...fields } };
}

function* blockFrames(block: Block, index: number): Iterable<Frame> {
  const empty = block.type === 'call' ? { ...block, input: {} } : { ...block, text: '' };
  const delta = (fields: object): Frame => event('content_block_delta', { index, delta: fields });
  yield event('content_block_start', { index, content_block: contentOf(empty) });
  if (block.type === 'call') {
    yield delta({ type: 'input_json_delta', partial_json: argumentsOf(block) });
  } else if (block.type === 'text') {
    yield* wordFrames(block, (text) => delta({ type: 'text_delta', text }));
  } else {
    yield* wordFrames(block, (thinking) => delta({ type: 'thinking_delta', thinking }));
    yield delta({ type: 'signature_delta', signature: SIGNATURE });
  }
  yield event('content_block_stop', { index });
}

function* frames(blocks: Block[], model: string, stop?: Stop): Iterable<Frame> {
  const message = { ...whole([], model), stop_reason: null, usage: { ...USAGE, output_tokens: 0 } };
  yield event('message_start', { message });
  for (const [index, block] of blocks.entries()) yield* blockFrames(block, index);
  yield event('message_delta', { delta: ending(blocks, stop), usage: USAGE });
  yield event('message_stop');
}

function error(status: number, message: string): object {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error');
  return { type: 'error', error: { type, message } };
}

export const anthropicMessages: Api = { name: 'anthropic', path: /\/messages$/, parse, whole, frames, error };
