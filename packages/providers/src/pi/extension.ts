/** Holds the endpoint and the MCP servers. The extension removes it, so that no program of Pi's inherits it. */
export const SETUP_VARIABLE = 'HARNESS_RUNTIME_SETUP';
/** The title of the dialog that asks about a tool call. */
export const GATE_TITLE = 'tool_call';
/** The key of the status that gives the HTTP status of the latest model call. */
export const HTTP_STATUS_KEY = 'http';
/** The key of the status that names a model which answered in place of the chosen one. */
export const MODEL_STATUS_KEY = 'model';

/**
 * Runs inside Pi, which never asks by itself, and does not start if this fails to load. It asks after every other
 * extension has seen the call, since those may change its input. Whatever is not an approval blocks the call.
 */
export const EXTENSION_SOURCE = `
import { existsSync, readFileSync } from 'node:fs';
import { getModels } from '@earendil-works/pi-ai/compat';
import { AgentSession } from '@earendil-works/pi-coding-agent';

const { endpoint, servers, notesFile } = JSON.parse(process.env.${SETUP_VARIABLE});
delete process.env.${SETUP_VARIABLE};
const notes = readFileSync(notesFile, 'utf8');

const { _beforeToolCall, _installAgentToolHooks } = AgentSession.prototype;
if (!_beforeToolCall || !_installAgentToolHooks) throw new Error('Use the tested version: harness install pi');

AgentSession.prototype._installAgentToolHooks = function () {
  // One at a time, so that each call is judged on the files as the last one left them.
  this.agent.toolExecution = 'sequential';
  _installAgentToolHooks.call(this);
};

AgentSession.prototype._beforeToolCall = async function (call, parentCallId) {
  const result = await _beforeToolCall.call(this, call, parentCallId);
  if (result?.block) return result;
  const { toolCall: { id: callId, name: toolName }, args: input } = call;
  // An MCP tool's name has lost its hyphens and dots. Its label has them.
  const label = toolName.startsWith('mcp__') && this.getToolDefinition(toolName)?.label;
  const name = label ? 'mcp__' + label.replace('/', '__') : toolName;
  const { ui, signal } = this._extensionRunner.createContext();
  const answer = JSON.parse((await ui.input('${GATE_TITLE}', JSON.stringify({ callId, name, input }), { signal })) ?? '{}');
  if (answer.approved !== true) return { block: true, reason: answer.reason ?? 'The call was not approved.' };
  if (!answer.path) return result;
  input.path = answer.path;
  // Pi would try other spellings of the name, which the policy has not judged.
  return name === 'write' || existsSync(input.path) ? result : { block: true, reason: 'No such file: ' + input.path };
};

export default function (pi) {
  pi.on('after_provider_response', ({ status }, { ui }) => ui.setStatus('${HTTP_STATUS_KEY}', String(status)));
  pi.on('message_end', ({ message: { responseModel } }, { ui, model }) => {
    if (model?.compat?.allowedFallbackModels?.some((each) => each.model === responseModel))
      ui.setStatus('${MODEL_STATUS_KEY}', responseModel);
  });
  pi.on('before_agent_start', ({ systemPromptOptions }, { cwd }) => {
    if (notes) systemPromptOptions.contextFiles.push({ path: cwd, content: notes });
  });
  for (const [name, config] of Object.entries(servers)) pi.registerMcpServer(name, config);

  if (endpoint) {
    const { api, vendor, model: id, baseUrl, apiKey } = endpoint;
    const known = getModels(vendor).find((model) => model.id === id);
    const model = {
      name: id,
      input: ['text', 'image'],
      cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
      reasoning: known?.reasoning ?? false,
      contextWindow: known?.contextWindow ?? 128000,
      maxTokens: known?.maxTokens ?? 16384,
      ...(known?.api === api && known),
      id,
      baseUrl,
    };
    pi.registerProvider('endpoint', { api, baseUrl, apiKey, models: [model] });
  }
}
`;
