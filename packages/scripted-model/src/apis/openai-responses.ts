import { z } from 'zod';
import {
  type Api,
  type Block,
  type Entry,
  type Frame,
  type ModelCall,
  type OfferedTool,
  SCRIPTED_USAGE,
  type Stop,
} from '../model-call.ts';
import { argumentsOf, newId, nowInSeconds, openAiError, ParameterNames, Text, wordFrames } from './wire.ts';

const SingleTool = z.object({
  type: z.string(),
  name: z.string().optional(),
  description: z.string().nullish(),
  parameters: ParameterNames,
});
const Tool = SingleTool.extend({ tools: z.array(SingleTool).optional() });
const Item = z.object({
  type: z.string().default('message'),
  role: z.string().optional(),
  content: Text,
  output: Text.catch(''),
  arguments: z.unknown().optional(),
  input: z.unknown().optional(),
  tools: z.array(Tool).default([]),
});
const Request = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  instructions: Text,
  input: z.preprocess(
    (input) => (typeof input === 'string' ? [{ role: 'user', content: input }] : input),
    z.array(Item),
  ),
  tools: z.array(Tool).nullish(),
  text: z.object({ format: z.object({ schema: z.unknown().optional() }).nullish() }).nullish(),
  previous_response_id: z.null('The scripted model stores nothing: send the whole conversation').optional(),
});

const USAGE = {
  input_tokens: SCRIPTED_USAGE.inputTokens,
  input_tokens_details: { cached_tokens: SCRIPTED_USAGE.cacheReadTokens },
  output_tokens: SCRIPTED_USAGE.outputTokens,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: SCRIPTED_USAGE.inputTokens + SCRIPTED_USAGE.outputTokens,
};

function entryOf(item: z.infer<typeof Item>): Entry {
  if (item.type === 'agent_message' && item.content.includes('NEW_TASK'))
    return { role: 'user', text: item.content };
  if (item.type.endsWith('_output')) return { role: 'result', text: item.output };
  if (item.type.endsWith('_call'))
    return { role: 'call', text: JSON.stringify(item.arguments ?? item.input ?? '') };
  return {
    role: item.role === 'user' || item.role === 'assistant' ? item.role : 'system',
    text: item.content,
  };
}

function offeredTools(tool: z.infer<typeof Tool>, namespace?: string): OfferedTool[] {
  if (tool.tools) return tool.tools.flatMap((member) => offeredTools(member, tool.name));
  const parameters = tool.type === 'custom' ? undefined : tool.parameters;
  return [
    { name: tool.name ?? tool.type, namespace, description: tool.description ?? undefined, parameters },
  ];
}

function parse(body: unknown): ModelCall {
  const { model, stream, instructions, input, tools, text } = Request.parse(body);
  return {
    model,
    stream: stream ?? false,
    history: [{ role: 'system', text: instructions }, ...input.map(entryOf)],
    // Tools may also be declared by items of the conversation.
    tools: [...(tools ?? []), ...input.flatMap((item) => item.tools)].flatMap((tool) => offeredTools(tool)),
    outputSchema: text?.format?.schema,
  };
}

function textPart(text: string): object {
  return { type: 'output_text', text, annotations: [] };
}

function summaryPart(text: string): object {
  return { type: 'summary_text', text };
}

function itemOf(block: Block): { id: string; [field: string]: unknown } {
  const status = 'completed';
  if (block.type === 'call') {
    const call = { call_id: newId('call'), name: block.name, namespace: block.namespace, status };
    return typeof block.input === 'string'
      ? { type: 'custom_tool_call', id: newId('ctc'), ...call, input: block.input }
      : { type: 'function_call', id: newId('fc'), ...call, arguments: argumentsOf(block) };
  }
  if (block.type === 'reasoning')
    return { type: 'reasoning', id: newId('rs'), summary: [summaryPart(block.text)] };
  return { type: 'message', id: newId('msg'), role: 'assistant', status, content: [textPart(block.text)] };
}

function responseOf(output: object[], model: string, stop: Stop | undefined): object {
  const head = { id: newId('resp'), object: 'response', created_at: nowInSeconds(), model };
  const ending = stop
    ? {
        status: 'incomplete',
        incomplete_details: { reason: stop === 'cut' ? 'max_output_tokens' : 'content_filter' },
      }
    : { status: 'completed', incomplete_details: null };
  return { ...head, ...ending, error: null, output, usage: USAGE };
}

function whole(blocks: Block[], model: string, stop?: Stop): object {
  return responseOf(blocks.map(itemOf), model, stop);
}

function* frames(blocks: Block[], model: string, stop?: Stop): Iterable<Frame> {
  let sequence = 0;
  const event = (name: string, fields: object): Frame => {
    const type = `response.${name}`;
    return { event: type, data: { type, sequence_number: sequence++, ...fields } };
  };
  const items = blocks.map((block) => ({ block, item: itemOf(block) }));
  const response = responseOf(
    items.map(({ item }) => item),
    model,
    stop,
  );
  yield event('created', {
    response: { ...response, status: 'in_progress', incomplete_details: null, output: [], usage: null },
  });
  for (const [output_index, { block, item }] of items.entries()) {
    const at = { item_id: item.id, output_index };
    const added = (empty: object): Frame =>
      event('output_item.added', { output_index, item: { ...item, ...empty } });
    if (block.type === 'call') {
      const [field, name] =
        typeof block.input === 'string'
          ? ['input', 'custom_tool_call_input']
          : ['arguments', 'function_call_arguments'];
      yield added({ status: 'in_progress', [field]: '' });
      yield event(`${name}.delta`, { ...at, delta: argumentsOf(block) });
      yield event(`${name}.done`, { ...at, [field]: argumentsOf(block) });
    } else if (block.type === 'text') {
      const within = { ...at, content_index: 0 };
      yield added({ status: 'in_progress', content: [] });
      yield event('content_part.added', { ...within, part: textPart('') });
      yield* wordFrames(block, (delta) => event('output_text.delta', { ...within, delta }));
      yield event('output_text.done', { ...within, text: block.text });
      yield event('content_part.done', { ...within, part: textPart(block.text) });
    } else {
      const within = { ...at, summary_index: 0 };
      yield added({ summary: [] });
      yield event('reasoning_summary_part.added', { ...within, part: summaryPart('') });
      yield* wordFrames(block, (delta) => event('reasoning_summary_text.delta', { ...within, delta }));
      yield event('reasoning_summary_text.done', { ...within, text: block.text });
      yield event('reasoning_summary_part.done', { ...within, part: summaryPart(block.text) });
    }
    yield event('output_item.done', { output_index, item });
  }
  yield event(stop ? 'incomplete' : 'completed', { response });
}

export const openAiResponses: Api = {
  name: 'openai',
  path: /\/responses$/,
  parse,
  whole,
  frames,
  error: openAiError,
};
