import type { Call } from '../../neutral.ts';
import { type Content, outputOf, textPart } from '../content.ts';
import { Draft } from '../draft.ts';
import { Fields } from '../fields.ts';
import { levelNamed } from '../reasoning-level.ts';
import { reasoningPart, signatureOfNextCall, withSignature } from '../signatures.ts';
import { contentAt, responseFormatOf } from './content.ts';
import { inputOfArguments, readToolChoice, readTools } from './tools.ts';

/** Those that are read, and then those that change no answer. */
const SETTINGS = new Set([
  ...['model', 'stream', 'instructions', 'input', 'tools', 'tool_choice', 'parallel_tool_calls', 'reasoning'],
  ...['text', 'max_output_tokens', 'temperature', 'top_p', 'prompt_cache_key'],
  ...['store', 'include', 'metadata', 'client_metadata', 'user', 'safety_identifier', 'service_tier'],
  ...['stream_options', 'prompt_cache_retention', 'prompt_cache_options', 'truncation', 'access_programs'],
]);
const NOTHING_STORED = 'cannot be used, because nothing is stored: send the whole conversation';

export function readResponsesCall(body: unknown, path: string): Call {
  const request = Fields.of(body);
  for (const key of ['previous_response_id', 'conversation'])
    if (request.get(key)) request.refuse(key, NOTHING_STORED);
  const draft = new Draft();
  readTools(request.objects('tools'), draft);
  for (const part of contentAt(request, 'instructions', draft)) draft.addSystem(part);
  const input = request.get('input');
  if (typeof input === 'string') draft.addUser(textPart(input));
  const items = typeof input === 'string' ? [] : request.requiredObjects('input');
  let callSignature: string | undefined;
  for (const item of items) {
    const carried = item.get('type') === 'reasoning' && signatureOfNextCall(item.string('encrypted_content'));
    if (!carried) readItem(item, draft, callSignature);
    callSignature = carried || undefined;
  }
  draft.omitUnknownSettings(request, SETTINGS);

  const newestFirst = [
    request,
    ...items.filter((item) => item.get('type') === 'configuration_update'),
  ].reverse();
  const effort = newestFirst.map((each) => each.object('reasoning')?.string('effort')).find(Boolean);
  const format = newestFirst.map((each) => each.object('text')?.object('format')).find(Boolean);
  return draft.finish({
    model: request.requiredString('model'),
    isStreamed: request.boolean('stream') ?? false,
    isCount: /\/input_tokens(\?|$)/.test(path),
    maxOutputTokens: request.number('max_output_tokens'),
    temperature: request.number('temperature'),
    topP: request.number('top_p'),
    reasoning: levelNamed(effort, draft),
    responseFormat: responseFormatOf(format),
    toolChoice: readToolChoice(request, draft),
    hasParallelCalls: request.boolean('parallel_tool_calls'),
    cacheKey: request.string('prompt_cache_key'),
  });
}

function readItem(item: Fields, draft: Draft, callSignature: string | undefined): void {
  const type = item.string('type') ?? 'message';
  const addCall = (name: string, input: unknown): void => {
    const toolName = draft.toolName(name, item.string('namespace'));
    draft.addAssistant(withSignature(draft.callPart(item.string('call_id'), toolName, input), callSignature));
  };
  const isSearchOfVendor = item.get('execution') === 'server';
  switch (type) {
    case 'message':
      readMessage(item, draft);
      break;
    case 'agent_message':
      for (const part of contentAt(item, 'content', draft)) draft.addUser(part);
      break;
    case 'reasoning': {
      const texts = (key: string): string[] => item.objects(key).map((part) => part.requiredString('text'));
      const text = texts('summary').join('\n\n') || texts('content').join('');
      draft.addAssistant(reasoningPart(text, item.string('encrypted_content')));
      break;
    }
    case 'function_call':
      addCall(item.requiredString('name'), inputOfArguments(item.string('arguments')));
      break;
    case 'custom_tool_call':
      addCall(item.requiredString('name'), { input: item.requiredString('input') });
      break;
    case 'local_shell_call': {
      const { command, working_directory, timeout_ms } = item.requiredObject('action').value;
      const given = Object.entries({ command, working_directory, timeout_ms }).filter(
        ([, value]) => value != null,
      );
      addCall('local_shell', Object.fromEntries(given));
      break;
    }
    case 'tool_search_call':
      if (!isSearchOfVendor) addCall('tool_search', item.get('arguments') ?? {});
      break;
    case 'function_call_output':
    case 'custom_tool_call_output':
      addOutput(item, item.string('call_id'), contentAt(item, 'output', draft), draft);
      break;
    case 'local_shell_call_output':
      addOutput(item, item.string('call_id') ?? item.string('id'), contentAt(item, 'output', draft), draft);
      break;
    case 'tool_search_output': {
      const names = readTools(item.objects('tools'), draft);
      const text = names.length > 0 ? `These tools are available: ${names.join(', ')}` : 'No tool was found.';
      if (!isSearchOfVendor) addOutput(item, item.string('call_id'), [textPart(text)], draft);
      break;
    }
    case 'additional_tools':
      readTools(item.objects('tools'), draft);
      break;
    case 'configuration_update':
      break;
    case 'current_time_reminder':
      draft.addSystem(textPart(`The time is ${item.requiredString('current_time')}.`));
      break;
    case 'compaction':
    case 'compaction_summary':
    case 'context_compaction':
      draft.addUser(draft.omit('a summary of the earlier history that OpenAI encrypted'));
      break;
    case 'item_reference':
      item.refuse('id', NOTHING_STORED);
      break;
    default:
      draft.omit(`an item of the type ${type}`);
  }
}

function readMessage(message: Fields, draft: Draft): void {
  const role = message.requiredString('role');
  const parts = contentAt(message, 'content', draft);
  if (role === 'user') for (const part of parts) draft.addUser(part);
  else if (role === 'assistant') for (const part of parts) draft.addAssistant(part);
  else if (role === 'system' || role === 'developer') for (const part of parts) draft.addSystem(part);
  else message.refuse('role', 'must be user, assistant, system or developer');
}

/** This API lets a tool speak again after its result, or with no call at all. The others take that only as a message. */
function addOutput(item: Fields, id: string | undefined, parts: Content[], draft: Draft): void {
  if (id && !draft.isAnswered(id)) {
    draft.addResult(draft.resultPart(id, outputOf(parts)));
    return;
  }
  const source = id ? `the call ${id}` : `the tool ${item.string('name') ?? 'that was called'}`;
  for (const part of [textPart(`More output of ${source}:`), ...parts]) draft.addUser(part);
}
