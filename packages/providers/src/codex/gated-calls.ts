import { resolve } from 'node:path';
import type { JsonObject, ToolCall } from '@harness-runtime/protocol';
import { type Locator, namesOf } from '../shared/path-names.ts';
import { isObject } from '../shared/values.ts';
import type { GatedCall } from './messages.ts';

export const SPAWN_TOOL = 'spawn_agent';
const MESSAGE_TOOL = 'send_input';
const WEB_TOOL = 'webrun';

/** Each is named like a tool of its server, so that a rule for the server covers it. */
const RESOURCE_TOOLS = new Map([
  ['list_mcp_resources', 'resources/list'],
  ['list_mcp_resource_templates', 'resources/templates/list'],
  ['read_mcp_resource', 'resources/read'],
]);

/** As patterns. For a hook, Codex writes a tool's namespace before its name. */
export function gatedTools(hasServers: boolean): string[] {
  const subagents = `(collaboration|multi_agent_v1)?(${SPAWN_TOOL}|${MESSAGE_TOOL})`;
  return ['view_image', WEB_TOOL, subagents, ...(hasServers ? RESOURCE_TOOLS.keys() : [])];
}

/**
 * The call as the policy reads it, or what to tell the model if it cannot be judged as it stands. Text for a subagent
 * that was approved needs no decision, and gives `undefined`.
 */
export async function describeGated(
  { tool_use_id: callId, tool_name: name, tool_input: input, cwd }: GatedCall,
  host: Locator,
): Promise<ToolCall | string | undefined> {
  // Any other item for a subagent names a file, which Codex would read unasked.
  if ([input.items ?? []].flat().some((item) => !isObject(item) || item.type !== 'text'))
    return 'Call again with text alone, and name any file in it.';
  if (name.endsWith(MESSAGE_TOOL)) return undefined;
  if (name.endsWith(SPAWN_TOOL)) return { callId, name: SPAWN_TOOL, kind: 'other', input };
  if (name === WEB_TOOL) return { callId, name: 'web_search', kind: 'fetch', input: webInput(input) };
  if (RESOURCE_TOOLS.has(name)) {
    const server = typeof input.server === 'string' && input.server.trim();
    if (!server) return 'Call again with one `server`.';
    return { callId, name: `mcp__${server}__${RESOURCE_TOOLS.get(name)}`, kind: 'mcp', input };
  }
  if (typeof input.path !== 'string' || /^~|^file:/i.test(input.path))
    return 'Call again with a plain `path`.';
  const paths = await namesOf(resolve(cwd, input.path), host);
  return { callId, name, kind: 'read', input: { path: paths[0], ...(paths.length > 1 && { paths }) } };
}

/** One call can open pages and search. What has no address is a null among the URLs, which no glob can allow. */
function webInput({ url: _, ...input }: JsonObject): JsonObject {
  const { open, find, response_length: _length, ...others } = input;
  const pages = [open ?? [], find ?? []]
    .flat()
    .map((page) => (isObject(page) ? (page.ref_id ?? null) : null));
  if (pages.length === 0) return input;
  return { ...input, url: Object.keys(others).length > 0 ? [...pages, null] : pages };
}
