// Pi never asks by itself, and does not start if this fails to load. It asks after every other extension has seen the
// call, since those may change its input. Whatever is not an approval blocks the call.
// Pi's own loader gives it Pi's packages. It is copied alone, so it imports no other file.
/** @import { Answer, ExtensionApi, Settings } from './types.ts' */
import { existsSync, readFileSync } from 'node:fs';
import { getModels } from '@earendil-works/pi-ai/compat';
import { AgentSession } from '@earendil-works/pi-coding-agent';

/** @type {Settings} */
const settings = JSON.parse(process.env.HARNESS_RUNTIME_SETUP ?? '');
// It holds secrets, which no program of Pi's may inherit.
delete process.env.HARNESS_RUNTIME_SETUP;
const { endpoint, servers, gateTitle, statusKeys } = settings;
const notes = readFileSync(settings.notesFile, 'utf8');
/** @type {Map<string, string>} What the model is told with the result of a call that was changed, by the call's id. */
const changeNotes = new Map();

const { _beforeToolCall, _installAgentToolHooks } = AgentSession.prototype;
if (!_beforeToolCall || !_installAgentToolHooks)
  throw new Error('Use the tested version: harness install pi');

AgentSession.prototype._installAgentToolHooks = function () {
  // One at a time, so that each call is judged on the files as the last one left them.
  this.agent.toolExecution = 'sequential';
  _installAgentToolHooks.call(this);
};

AgentSession.prototype._beforeToolCall = async function (call, parentCallId) {
  const result = await _beforeToolCall.call(this, call, parentCallId);
  if (result?.block) return result;
  const { toolCall, args: input } = call;
  // An MCP tool's name has lost its hyphens and dots. Its label has them.
  const label = toolCall.name.startsWith('mcp__') && this.getToolDefinition(toolCall.name)?.label;
  const name = label ? `mcp__${label.replace('/', '__')}` : toolCall.name;
  const { ui, signal } = this._extensionRunner.createContext();
  const reply = await ui.input(gateTitle, JSON.stringify({ callId: toolCall.id, name, input }), { signal });
  /** @type {Answer} */
  const { approved, reason = 'The call was not approved.', path, change } = JSON.parse(reply ?? '{}');
  if (approved !== true) return { block: true, reason };
  if (change) {
    // Pi runs the tool with this very object.
    for (const key of Object.keys(input)) Reflect.deleteProperty(input, key);
    Object.assign(input, change.input);
    changeNotes.set(toolCall.id, change.note);
  }
  if (!path) return result;
  input.path = path;
  // Pi would try other spellings of the name, which the policy has not judged.
  return name === 'write' || existsSync(path) ? result : { block: true, reason: `No such file: ${path}` };
};

/** @param {ExtensionApi} pi */
export default function (pi) {
  pi.on('after_provider_response', ({ status }, { ui }) => ui.setStatus(statusKeys.http, String(status)));
  pi.on('message_end', ({ message: { responseModel } }, { ui, model }) => {
    if (model?.compat?.allowedFallbackModels?.some((each) => each.model === responseModel))
      ui.setStatus(statusKeys.model, responseModel);
  });
  pi.on('before_agent_start', ({ systemPromptOptions }, { cwd }) => {
    if (notes) systemPromptOptions.contextFiles.push({ path: cwd, content: notes });
  });
  pi.on('tool_result', ({ toolCallId, content }) => {
    const text = changeNotes.get(toolCallId);
    return changeNotes.delete(toolCallId) ? { content: [{ type: 'text', text }, ...content] } : undefined;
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
      ...(settings.hasEffort && { reasoning: true, thinkingLevelMap: known?.thinkingLevelMap }),
      id,
      baseUrl,
    };
    pi.registerProvider('endpoint', { api, baseUrl, apiKey, models: [model] });
  }
}
