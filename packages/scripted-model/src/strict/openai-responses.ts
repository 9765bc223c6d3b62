import { checkFormat, checkFunction, checkJsonIsNamed, WORDING } from './openai.ts';
import { type Item, Request, type Tool } from './openai-responses-shape.ts';
import { firstRepeated, readShape, refuse } from './shape.ts';
import { isSigned, wasReasoned } from './signatures.ts';
import type { Received, Thinking } from './vendor.ts';

const REASONING_MODEL = /^(o\d|gpt-([5-9]|\d\d))/;

export function checkOpenAiResponses({ body }: Received): Thinking {
  const request = readShape(Request, body, WORDING);
  const { model, input, tools, text, reasoning, store } = request;
  checkTools(tools ?? []);
  for (const item of input) if (item.type === 'additional_tools') checkTools(item.tools);
  if (text?.format?.type === 'json_schema') checkFormat(text.format);
  if (text?.format?.type === 'json_object') checkJsonIsNamed(input);
  for (const field of ['temperature', 'top_p'] as const)
    if ((request[field] ?? 1) !== 1 && REASONING_MODEL.test(model) && reasoning?.effort !== 'none')
      refuse(`Unsupported parameter: '${field}' is not supported with this model.`);
  const repeated = firstRepeated(input.flatMap(({ id }) => (typeof id === 'string' ? [id] : [])));
  if (repeated) refuse(`Duplicate item found with id ${repeated}. Remove duplicate items from your input.`);
  checkPairs(input);
  checkReasoning(input, store !== false);
  return { isShown: Boolean(reasoning?.summary), isOff: reasoning?.effort === 'none' };
}

function checkTools(tools: Tool[]): void {
  for (const tool of tools) {
    if (tool.type === 'namespace') checkTools(tool.tools);
    if (tool.type === 'function') checkFunction(tool);
  }
}

function checkPairs(input: Item[]): void {
  const made = new Map<string, string>();
  const open = new Set<string>();
  for (const item of input) {
    if (item.type === 'function_call' || item.type === 'custom_tool_call') {
      made.set(item.call_id, `${item.type}_output`);
      open.add(item.call_id);
    }
    if (item.type !== 'function_call_output' && item.type !== 'custom_tool_call_output') continue;
    if (made.get(item.call_id) !== item.type)
      refuse(`No tool call found for ${item.type.replaceAll('_', ' ')} with call_id ${item.call_id}.`);
    open.delete(item.call_id);
  }
  for (const id of open) refuse(`No tool output found for function call ${id}.`);
}

function checkReasoning(input: Item[], isStored: boolean): void {
  let hasReasoned = false;
  for (const [index, item] of input.entries()) {
    const isBare = item.type === 'item_reference' || (item.type === 'reasoning' && !item.encrypted_content);
    if (isBare && item.id && !isStored)
      refuse(
        `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`,
        404,
      );
    if (item.type === 'reasoning') {
      if (item.encrypted_content && !isSigned('openai', item.encrypted_content))
        refuse(`The encrypted content for item ${item.id} could not be verified.`);
      if (isStored && item.id && !isOfModel(input[index + 1]))
        refuse(`Item '${item.id}' of type 'reasoning' was provided without its required following item.`);
    }
    hasReasoned =
      item.type === 'reasoning' || item.type === 'item_reference' || (hasReasoned && isOfModel(item));
    const isCall = item.type === 'function_call' || item.type === 'custom_tool_call';
    // The vendor knows a call for its own only by the id of the item.
    if (isCall && item.id && wasReasoned('openai', item.call_id) && !hasReasoned)
      refuse(`Item '${item.id}' of type '${item.type}' was provided without its required 'reasoning' item.`);
  }
}

function isOfModel(item: Item | undefined): boolean {
  if (item?.type === 'message') return item.role === 'assistant';
  return /^(reasoning|item_reference)$|_call$/.test(item?.type ?? '');
}
