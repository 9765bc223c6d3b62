import type { JSONObject } from '@ai-sdk/provider';
import type { Call, Tool } from '../../neutral.ts';
import { type Content, outputOf, withCacheMark } from '../content.ts';
import { Draft, digestOf } from '../draft.ts';
import { Fields } from '../fields.ts';
import { type Level, levelNamed, levelOfBudget } from '../reasoning-level.ts';
import { inputSchemaAt, schemaAt } from '../schemas.ts';
import { reasoningPart, signatureOfNextCall, withSignature } from '../signatures.ts';
import { contentOf } from './content.ts';

/** Those that are read, and then those that change no answer. */
const SETTINGS = new Set([
  ...['model', 'stream', 'system', 'messages', 'tools', 'tool_choice', 'max_tokens', 'temperature', 'top_p'],
  ...['top_k', 'stop_sequences', 'thinking', 'output_config', 'output_format', 'metadata', 'cache_control'],
  ...['context_management', 'service_tier', 'speed', 'betas', 'diagnostics', 'anthropic_version'],
]);
/** Claude Code's note to Anthropic differs in each request, and would spoil every other vendor's prompt cache. */
const BILLING_NOTE = 'x-anthropic-billing-header:';

export function readMessagesCall(body: unknown, path: string): Call {
  const request = Fields.of(body);
  if (request.object('thread')?.string('type') === 'continue')
    request.refuse('thread', 'cannot be used, because nothing is stored: send the whole conversation');
  const draft = new Draft();
  for (const tool of request.objects('tools')) readTool(tool, draft);
  for (const block of request.parts('system')) readSystem(block, draft);
  const messages = request.requiredObjects('messages');
  const lastPrompt = messages.findLastIndex((message) => message.get('role') === 'user');
  let effort = request.object('output_config')?.string('effort');
  for (const [index, message] of messages.entries()) {
    effort = message.object('output_config')?.string('effort') ?? effort;
    if (message.get('clear_at') !== 'next_user_message' || index > lastPrompt) readMessage(message, draft);
  }
  for (const edit of request.object('context_management')?.objects('edits') ?? []) {
    const type = edit.requiredString('type');
    if (!type.startsWith('clear_thinking')) draft.omit(`the context edit ${type}`);
  }
  draft.omitUnknownSettings(request, SETTINGS);

  const choice = request.object('tool_choice');
  const format = request.object('output_config')?.object('format') ?? request.object('output_format');
  const user = request.object('metadata')?.string('user_id');
  const call = draft.finish({
    model: request.requiredString('model'),
    isStreamed: request.boolean('stream') ?? false,
    isCount: /\/count_tokens(\?|$)/.test(path),
    maxOutputTokens: request.number('max_tokens'),
    temperature: request.number('temperature'),
    topP: request.number('top_p'),
    topK: request.number('top_k'),
    stopSequences: request.strings('stop_sequences'),
    reasoning: levelOf(request.object('thinking'), levelNamed(effort, draft)),
    responseFormat: format && { type: 'json', schema: schemaAt(format, 'schema') },
    toolChoice: choice && toolChoiceOf(choice),
    hasParallelCalls: choice?.boolean('disable_parallel_tool_use') ? false : undefined,
    // Claude Code names its session here, beside an account that is not another vendor's to know.
    cacheKey: user && digestOf(user),
  });
  // A mark on the request stands for one at its end.
  const last = call.prompt.pop();
  if (last) call.prompt.push(withCacheMark(last, request));
  return call;
}

function levelOf(thinking: Fields | undefined, effort: Level): Level {
  if (!thinking) return effort;
  if (thinking.string('type') === 'disabled') return 'none';
  return effort ?? levelOfBudget(thinking.number('budget_tokens')) ?? 'high';
}

function toolChoiceOf(choice: Fields): Call['toolChoice'] {
  const type = choice.requiredString('type');
  if (type === 'auto' || type === 'none') return { type };
  if (type === 'any') return { type: 'required' };
  if (type === 'tool') return { type, toolName: choice.requiredString('name') };
  return choice.refuse('type', 'must be auto, any, tool or none');
}

/** A tool that waits for a search is offered at once, since only Anthropic can load it later. */
function readTool(tool: Fields, draft: Draft): void {
  const type = tool.string('type') ?? 'custom';
  if (type !== 'custom') {
    draft.omitTool(tool.string('name') ?? type);
    return;
  }
  const examples = tool.objects('input_examples').map(({ value }) => ({ input: value as JSONObject }));
  const read: Omit<Tool, 'type'> = {
    name: tool.requiredString('name'),
    description: tool.string('description'),
    inputSchema: inputSchemaAt(tool, 'input_schema'),
    inputExamples: examples.length > 0 ? examples : undefined,
    strict: tool.boolean('strict'),
  };
  draft.addTool(withCacheMark(read, tool));
}

function readSystem(block: Fields, draft: Draft): void {
  const type = block.string('type');
  if (type === 'tool_addition') {
    const definition = block.requiredObject('tool').object('definition');
    if (definition) readTool(definition, draft);
  } else if (type === 'tool_removal') {
    draft.removeTool(block.requiredObject('tool').string('name') ?? '');
  } else if (!block.string('text')?.startsWith(BILLING_NOTE)) {
    for (const part of markedContentOf(block, draft)) draft.addSystem(part);
  }
}

function readMessage(message: Fields, draft: Draft): void {
  const role = message.requiredString('role');
  const blocks = message.parts('content');
  if (role === 'assistant') readAssistant(blocks, draft);
  else if (role === 'user') for (const block of blocks) readUser(block, draft);
  else if (role === 'system') for (const block of blocks) readSystem(block, draft);
  else message.refuse('role', 'must be user, assistant or system');
}

function readUser(block: Fields, draft: Draft): void {
  if (block.get('type') !== 'tool_result') {
    for (const part of markedContentOf(block, draft)) draft.addUser(part);
    return;
  }
  const inner = block.parts('content');
  const content = inner.flatMap((each) => contentOf(each, draft));
  const result = draft.resultPart(block.string('tool_use_id'), outputOf(content, block.boolean('is_error')));
  draft.addResult(withCacheMark(result, inner.find((each) => each.get('cache_control')) ?? block));
}

function readAssistant(blocks: Fields[], draft: Draft): void {
  let callSignature: string | undefined;
  for (const block of blocks) {
    const type = block.get('type');
    if (type === 'thinking' || type === 'redacted_thinking') {
      const signature = block.string(type === 'thinking' ? 'signature' : 'data');
      callSignature = signatureOfNextCall(signature);
      if (!callSignature) draft.addAssistant(reasoningPart(block.string('thinking') ?? '', signature));
    } else if (type === 'tool_use') {
      const call = draft.callPart(block.string('id'), block.requiredString('name'), block.get('input') ?? {});
      draft.addAssistant(withCacheMark(withSignature(call, callSignature), block));
      callSignature = undefined;
    } else {
      for (const part of markedContentOf(block, draft)) draft.addAssistant(part);
    }
  }
}

function markedContentOf(block: Fields, draft: Draft): Content[] {
  const parts = contentOf(block, draft);
  return parts.map((part, index) => (index === parts.length - 1 ? withCacheMark(part, block) : part));
}
