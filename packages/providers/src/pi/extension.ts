/** Holds the endpoint and the MCP servers. The extension removes it, so that no program of Pi's inherits it. */
export const SETUP_VARIABLE = 'HARNESS_RUNTIME_SETUP';
/** The title of the dialog that asks about a tool call. */
export const GATE_TITLE = 'tool_call';
/** The key of the status that gives the HTTP status of the latest model call. */
export const HTTP_STATUS_KEY = 'http';

/** Runs inside Pi, which never asks by itself. Whatever is not an approval blocks the call, an error included. */
export const EXTENSION_SOURCE = `
import { existsSync } from 'node:fs';
import { getModels } from '@earendil-works/pi-ai/compat';
import * as sdk from '@earendil-works/pi-coding-agent';

const TOOLS = ['Read', 'Bash', 'Edit', 'Write'];

export default function (pi) {
  const { endpoint, servers } = JSON.parse(process.env.${SETUP_VARIABLE});
  delete process.env.${SETUP_VARIABLE};
  const mcpNames = new Map();

  pi.on('tool_call', async ({ toolCallId, toolName, input }, { ui, signal }) => {
    const call = { callId: toolCallId, name: mcpNames.get(toolName) ?? toolName, input };
    const answer = JSON.parse((await ui.input('${GATE_TITLE}', JSON.stringify(call), { signal })) ?? '{}');
    if (answer.approved !== true) return { block: true, reason: answer.reason ?? 'The call was not approved.' };
    if (answer.path) input.path = answer.path;
    // Pi would try other spellings of the name, which the policy has not judged.
    if (toolName === 'read' && !existsSync(input.path)) return { block: true, reason: 'No such file: ' + input.path };
  });
  pi.on('after_provider_response', ({ status }, { ui }) => ui.setStatus('${HTTP_STATUS_KEY}', String(status)));

  // One at a time, so that each call is judged on the files as the last one left them.
  const register = (tool) => pi.registerTool({ ...tool, executionMode: 'sequential' });
  for (const name of TOOLS) register(sdk['create' + name + 'ToolDefinition'](process.cwd()));

  if (servers.length > 0) {
    const registerTool = (tool) => {
      // A tool's name has lost its hyphens and dots. Its label has them.
      if (tool.name.startsWith('mcp__')) mcpNames.set(tool.name, 'mcp__' + tool.label.replace('/', '__'));
      register(tool);
    };
    sdk.createMcpExtension({ loadConfig: () => ({ servers, errors: [] }) })({ ...pi, registerTool });
  }

  if (endpoint) {
    const { api, vendor, model: id, baseUrl, apiKey } = endpoint;
    const known = getModels(vendor).find((model) => model.id === id);
    const model = {
      id,
      name: id,
      input: ['text', 'image'],
      cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
      reasoning: known?.reasoning ?? false,
      contextWindow: known?.contextWindow ?? 128000,
      maxTokens: known?.maxTokens ?? 16384,
      ...(known?.api === api && { thinkingLevelMap: known.thinkingLevelMap, compat: known.compat }),
    };
    pi.registerProvider('endpoint', { api, baseUrl, apiKey, models: [model] });
  }
}
`;
