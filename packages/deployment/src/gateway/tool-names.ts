import type { ModelApi } from '@harness-runtime/core';
import { MAX_TOOL_NAME_LENGTH, toolNameFor } from '@harness-runtime/formats/internal';
import { type Body, isBody } from './formats/format.ts';

/** The only fields that are entered, so that arguments, results and schemas stay as they are. */
const CONTAINERS = ['messages', 'input', 'contents', 'content', 'parts', 'tool_calls', 'toolConfig'];
/** Fields whose object names a tool. */
const HOLDERS = [
  'tools',
  'tool_choice',
  'function',
  'custom',
  'functionDeclarations',
  'functionCall',
  'functionResponse',
];
const CALL_TYPES: unknown[] = ['tool_use', 'function_call', 'custom_tool_call'];

/** Calls `rename` for each place where a request names a tool, and puts there what it gives. */
function visitNames(body: Body, rename: (name: string) => string): void {
  const renamed = (name: unknown): unknown => (typeof name === 'string' ? rename(name) : name);
  const pending: [string, Body][] = [['', body]];
  for (const [key, item] of pending) {
    const isCall = CALL_TYPES.includes(item.type);
    if (item.name && (isCall || (HOLDERS.includes(key) && item.type !== 'namespace')))
      item.name = renamed(item.name);
    if (item.type === 'tool_reference') item.tool_name = renamed(item.tool_name);
    const config = item.functionCallingConfig;
    if (isBody(config) && Array.isArray(config.allowedFunctionNames))
      config.allowedFunctionNames = config.allowedFunctionNames.map(renamed);
    if (isCall) continue;
    for (const [field, value] of Object.entries(item)) {
      if (!CONTAINERS.includes(field) && !HOLDERS.includes(field)) continue;
      for (const child of [value].flat()) if (isBody(child)) pending.push([field, child]);
    }
  }
}

export function toolNamesIn(body: Body): string[] {
  const names: string[] = [];
  visitNames(body, (name) => {
    names.push(name);
    return name;
  });
  return names;
}

/** Renames, in place, the tools whose names the vendor would refuse. Gives the true name of each alias. */
export function aliasToolNames(body: Body, api: ModelApi): Map<string, string> {
  const names = new Map<string, string>();
  visitNames(body, (name) => {
    const alias = toolNameFor(api, name);
    if (alias !== name) names.set(alias, name);
    return alias;
  });
  return names;
}

/** Puts the true names back in a reply as it goes by. It holds back only an ending that may be the start of an alias. */
export async function* restoreToolNames(
  reply: AsyncIterable<Buffer>,
  names: Map<string, string>,
): AsyncIterable<Buffer> {
  let held = '';
  for await (const chunk of reply) {
    // Latin-1 keeps every byte as it is, wherever a chunk cuts a character.
    const text = (held + chunk.toString('latin1')).replace(/"(t[0-9a-f]{8}_[\w-]*)"/g, (quoted, alias) => {
      const name = names.get(alias);
      return name === undefined ? quoted : Buffer.from(JSON.stringify(name)).toString('latin1');
    });
    held = /"[\w-]*$/.exec(text.slice(-MAX_TOOL_NAME_LENGTH - 1))?.[0] ?? '';
    yield Buffer.from(text.slice(0, text.length - held.length), 'latin1');
  }
  yield Buffer.from(held, 'latin1');
}
